"""Hand rules of two-player Pig, graded exactly, and an evolved rule that beats them.

The published figures are from Neller and Presser, "Practical Play of the Dice Game Pig",
The UMAP Journal 31 (2010).
"""

from pygames import pig

PUBLISHED = [
    ("hold at 20", pig.HoldAt(20), "8%"),
    ("hold at 25", pig.HoldAt(25), "4.2%"),
    ("keep pace and end race", pig.KeepPaceEndRace(), "0.922%"),
]
SETTINGS = pig.Settings(objective="duel", budget=16_000)

if __name__ == "__main__":
    print(f"{'policy':24}{'disadvantage':>14}{'published':>11}")
    for name, policy, published in [*PUBLISHED, ("evolved", pig.evolve(SETTINGS, rng=1).best, "")]:
        print(f"{name:24}{pig.disadvantage(policy):14.4%}{published:>11}".rstrip())
