"""The columns that This week can be sorted by."""

GROUP_DETAILS = ("rate", "index", "pull")  # These show only while the table is sorted by one of them.
SORTS = ("place", "value", "growth", "intensity", "group", "wave", *GROUP_DETAILS)
USUAL_SORT = "-intensity"
