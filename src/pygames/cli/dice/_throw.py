"""`pygames dice throw`."""

from fractions import Fraction

from pygames import dice
from pygames.cli._options import Json
from pygames.cli._terminal import print_json, print_note, print_table, progress_bar
from pygames.cli.dice._arguments import File, Layout, Set, Sheet, Typed, chosen_dice, faces_text
from pygames.errors import BadValueError

MOST_ORDERS_SHOWN = 24


def _cells(chance: Fraction) -> list[str]:
    return [str(chance) if chance.denominator < 10**12 else "", f"{float(chance):.4%}"]


def _are_equal(chances: list[Fraction]) -> bool:
    return min(chances) == max(chances) > 0


def throw(
    typed: Typed = None,
    file: File = None,
    famous: Set = None,
    layout: Layout = None,
    sheet: Sheet = None,
    json: Json = False,
) -> None:
    """Throw all the dice together: which is highest, and whether that is fair."""
    dices = chosen_dice(typed, file, famous, layout, sheet)
    names, firsts = [str(die.name) for die in dices], list(dice.highest(dices))
    try:
        with progress_bar("Orders") as on_progress:
            orders = dice.orderings(dices, on_progress=on_progress)
    except BadValueError as refusal:
        print_note(f"no orders: {refusal}")
        orders = {}
    tie, is_fair = Fraction(1 - sum(firsts)), _are_equal(firsts)
    is_order_fair = _are_equal([*orders.values()]) if orders else None
    if json:
        print_json(
            names=names,
            dice=[die.faces for die in dices],
            highest=list(map(float, firsts)),
            exact_highest=list(map(str, firsts)),
            tie=float(tie),
            fair=is_fair,
            fair_order=is_order_fair,
            orderings=[
                {"order": order, "chance": float(chance), "exact_chance": str(chance)}
                for order, chance in orders.items()
            ],
        )
        return

    rows = [
        [name, faces_text(die), *_cells(chance)]
        for name, die, chance in zip(names, dices, firsts, strict=True)
    ]
    print_table(
        ["die", "faces", "highest alone", ""], [*rows, ["a tie", "", *_cells(tie)]], labels=2
    )
    verdict = "fair" if is_fair else "not fair"
    print(f"\nFor choosing who goes first, this set is {verdict}", end="")
    print(", if all throw again after a tie." if is_fair and tie else ".")
    if is_order_fair:
        print("Every strict order of the players is equally likely.")
    elif orders:
        print("The orders of the players are not equally likely.")
        if len(orders) <= MOST_ORDERS_SHOWN:
            print()
            print_table(
                ["order, highest first", "chance", ""],
                (
                    [" > ".join(names[die] for die in order), *_cells(chance)]
                    for order, chance in sorted(orders.items(), key=lambda item: -item[1])
                ),
            )
