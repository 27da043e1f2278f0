"""The Pig family: published figures, and what changes from game to game."""

from pygames import pig

hold, optimal = pig.HoldAt(20), pig.solve_duel()
piglet, reply = pig.solve_duel(pig.Game.named("piglet", 2)), pig.best_response(hold)
turn = pig.turn_outcomes(hold)

# From Neller and Presser, "Optimal Play of the Dice Game Pig" (2004), and Neller's Pig assignments.
print(f"{'':46}{'ours':>10}{'in print':>10}")
for question, ours, in_print in [
    ("optimal play: the first player wins", optimal.first_player_wins, 0.5306),
    ("Piglet to 2: the first player wins", piglet.first_player_wins, 4 / 7),
    ("the best reply to hold at 20 starts, and wins", pig.duel(reply, hold), 0.5874),
    ("hold at 20 starts against it, and wins", pig.duel(hold, reply), 0.4776),
    ("hold at 20 against itself: the first wins", pig.duel(hold, hold), 0.5347),
    ("a turn of hold at 20 busts", turn[0], 0.6245),
    ("it banks 20", turn[20], 0.0997),
    ("it banks 25", turn[25], 0.0172),
]:
    print(f"{question:46}{ours:10.4f}{in_print:10.4f}")

print(f"\n{'to 100':16}{'fewest turns':>14}{'first of two':>14}{'hold at 20 gives away':>24}")
for name in pig.GAME_NAMES:
    game = pig.Game.named(name)
    turns, first = pig.solve_solitaire(game).expected_turns, pig.solve_duel(game).first_player_wins
    print(f"{name:16}{turns:14.6f}{first:14.8f}{pig.disadvantage(hold, game):24.2%}")
