"""Why a place has no group: in a few words for a legend, and in a sentence."""

from waveatlas.analytics.groups.curves import FEWEST_IN_SAMPLE
from waveatlas.analytics.groups.status import Status

WHY_GREY = {
    Status.NOT_REPORTING: "Not reporting",
    Status.SERIES_ENDED: "Series ended",
    Status.NO_DATA: "No data for these dates",
    Status.NO_POPULATION: "No population figure",
    Status.STARTED_LATER: "Started after the reference",
    Status.NO_FIRST_RECORD: "No first record to line up on",
    Status.NOT_SELECTED: "Not in this comparison",
    Status.TOTAL: "Total of other places",
    Status.OTHER_UNIT: "Reports in another unit",
    Status.SMALL_SAMPLE: "Sample too small",
    Status.INCOMPLETE: "Still being reported",
}
EXCUSES = {
    Status.NOT_REPORTING: "Its reports stopped abruptly, so its true level is unknown. Silence is not counted as zero.",
    Status.SERIES_ENDED: "The source stopped publishing this series.",
    Status.NO_DATA: "More than a third of this window has no figures.",
    Status.NO_POPULATION: "Its counts cannot be turned into a rate, so they cannot be compared.",
    Status.STARTED_LATER: "The paper’s filter keeps only those whose first record came no later than the reference’s.",
    Status.NO_FIRST_RECORD: "It has no positive figure to line its curve up on.",
    Status.NOT_SELECTED: "The settings leave it out.",
    Status.TOTAL: "It is the total of other places, so it is not ranked among them.",
    Status.OTHER_UNIT: "It reports in another unit than the rest, so it cannot be compared with them.",
    Status.SMALL_SAMPLE: f"Its share in this window is out of fewer than {FEWEST_IN_SAMPLE}, too few to rank it on.",
    Status.INCOMPLETE: "More than a third of this window is still being reported.",
}
ABSENT = "Not in the data"  # for a shape on the map
NO_INDEX = "Index undefined"
