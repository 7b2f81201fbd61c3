"""The thresholds that several repairs share. Each repair's own are in its module."""

# Reporting and care-seeking follow the week, so no shorter stretch shows a level.
WEEK_DAYS = 7
# Holidays and outages hold reports up for as long as two weeks. A longer gap is a silence.
PATIENCE_DAYS = 14
# Monthly is the slowest rhythm in which places send their counts.
LONGEST_BATCH_DAYS = 31
# Where fewer cases than this are expected, none may come by chance: at 5, that is under 1 time in 100.
FEW = 5
# From this size a count varies by under a quarter by chance, so a departure from it says something about the reporting.
SIZEABLE = 20
