"""Plain solvers, which sweep over all positions."""


def solve(children, outcomes):
    """{position: (value, plies)}, from each position's children and the finished ones' values."""
    known = {position: (value, 0 if value else None) for position, value in outcomes.items()}
    known |= {
        position: (-1, 0)
        for position in children
        if position not in known and not children[position]
    }
    plies, new = 0, True
    while new:
        plies, new = plies + 1, {}
        for position in children.keys() - known.keys():
            values = [known.get(child, (0,))[0] for child in children[position]]
            if min(values):
                new[position] = (-min(values), plies)
        known |= new
    return {position: known.get(position, (0, None)) for position in children}


def chance_values(game):
    """From {position: payoff, or a list of (weight, moves)}, by value iteration to the last bit."""
    values = {position: 0 if isinstance(turn, list) else turn for position, turn in game.items()}
    for _ in range(400):
        values |= {
            position: sum(
                weight * max(worth(values, move) for move in moves) for weight, moves in turn
            )
            / sum(weight for weight, _ in turn)
            for position, turn in game.items()
            if isinstance(turn, list)
        }
    return values


def worth(values, move):
    child, same_player, points = move
    return points + (values[child] if same_player else -values[child])
