"""The model that reads the last days and weeks: of a place, of its neighbours and of those that lead it."""
