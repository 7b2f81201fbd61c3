"""What the groups are called. They rank places against each other, so no name is a word for intensity."""

NAMES = {
    2: ("Lower", "Upper"),
    3: ("Lower", "Middle", "Upper"),
    4: ("Lower", "Lower-middle", "Upper-middle", "Upper"),
    5: ("Bottom", "Lower", "Middle", "Upper", "Top"),
    6: ("Bottom", "Lower", "Lower-middle", "Upper-middle", "Upper", "Top"),
}
SINGLE = "Single"  # a window's only group


def tiers(found: int, wanted: int) -> list[int]:
    """Where each of the groups that were `found` lies on the scale of those `wanted`, from 1.

    >>> tiers(2, 3), tiers(3, 3), tiers(1, 3)
    ([1, 3], [1, 2, 3], [1])
    """
    stretch = (wanted - 1) / max(found - 1, 1)
    return [1 + round(stretch * group) for group in range(found)]
