"""What a dataset holds and says, for short assertions."""

from waveatlas.analytics.errors import as_keyword, worded


def values_of(dataset, metric=""):
    """Of the first place."""
    return dataset.series[dataset.metric(metric)].values[0].tolist()


def said(dataset):
    return "\n".join(worded(note.text, as_keyword) for note in dataset.notes)
