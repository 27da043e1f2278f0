"""The problem that a command solves: what was typed, or else that of its saved rules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TypeVar

from pygames import pig
from pygames.cli._terminal import shown
from pygames.cli.pig._arguments import GameOptions, parse_game
from pygames.errors import BadValueError

T = TypeVar("T")
Rules = Mapping[str, pig.Policy | None]  # by what was typed
OBJECTIVES = ("turns", "duel")
MOST_FACES_NAMED = 12


def problems(rules: Rules) -> dict[str, pig.Problem]:
    return {
        text: rule.problem
        for text, rule in rules.items()
        if isinstance(rule, pig.Perceptron) and rule.problem
    }


def game_in_words(game: pig.Game) -> str:
    for name in pig.GAME_NAMES:
        if game == pig.Game.named(name, game.target):
            return f"{'Pig' if name == 'pig' else name} to {game.target}"
    die = f"{len(game.faces):,} faces"
    if len(game.faces) <= MOST_FACES_NAMED:
        die = "faces " + ",".join(map(str, game.faces))
        if game.frequencies:
            die += " at frequencies " + ",".join(f"{often:g}" for often in game.frequencies)
    return f"Pig to {game.target} with {die}"


def opponent_in_words(opponent: pig.Policy | str | None, source: str) -> str:
    """As it would be typed, where it can be. `source` is the file that holds it."""
    if isinstance(opponent, pig.HoldAt):
        return f"hold:{opponent.total}"
    if isinstance(opponent, pig.RollTimes):
        return f"roll:{opponent.count}"
    if opponent == pig.KeepPaceEndRace():
        return "keep-pace"
    if isinstance(opponent, str):
        return f"the policy {shown(opponent)}"
    return "optimal" if opponent is None else f"the opponent in {source}"


def _in_words(game: pig.Game, objective: str | None, opponent: str | None) -> str:
    if objective == "turns":
        return f"{game_in_words(game)}, alone, in the fewest turns"
    if objective == "duel":
        rival = "optimal play" if opponent == "optimal" else opponent
        return f"{game_in_words(game)}, a duel against {rival}"
    return (
        f"{game_in_words(game)}, by {'the ' + objective if objective else 'a fitness of its own'}"
    )


def bred_for(rules: Rules) -> dict[str, str]:
    return {
        text: _in_words(own.game, own.objective, opponent_in_words(own.opponent, text))
        for text, own in problems(rules).items()
    }


def print_game(game: pig.Game, rules: Rules) -> None:
    print(f"Game: {game_in_words(game)}.")
    for text, words in bred_for(rules).items():
        print(f"{text} was bred for {words}.")
    print()


def _agreed(values: Mapping[str, T], rules: Rules, options: str) -> T | None:
    """The one value that the saved rules give, if they give any."""
    first = next(iter(values), "")
    for text, value in values.items():
        if value != values[first]:
            words = bred_for(rules)
            raise BadValueError(
                f"{first} was bred for {words[first]}, and {text} for {words[text]}: give {options}"
            )
    return values.get(first)


def chosen_game(typed: GameOptions, rules: Rules) -> pig.Game:
    """The die and the target are chosen apart, so that an option changes one thing."""
    game = parse_game(typed)
    saved = {text: own.game for text, own in problems(rules).items()}
    targets = {text: own.target for text, own in saved.items()}
    if typed.game is None and typed.faces is None:
        dice = {text: replace(own, target=game.target) for text, own in saved.items()}
        game = _agreed(dice, rules, "--game or --faces") or game
    elif len(set(targets.values())) > 1:
        return game
    if typed.target is None:
        return replace(game, target=_agreed(targets, rules, "--target") or game.target)
    return game


@dataclass(frozen=True)
class Aim:
    game: pig.Game
    objective: str
    rival: pig.Policy | None  # None is optimal play, or no duel
    opponent: str | None  # in words; None if there is no duel

    def __str__(self) -> str:
        return _in_words(self.game, self.objective, self.opponent)

    @property
    def heading(self) -> str:
        if self.objective == "turns":
            return "expected turns"
        return f"behind {self.opponent}" if self.rival else "disadvantage"

    def figure(self, fitness: float) -> str:
        return f"{fitness:#.9g}" if self.objective == "turns" else f"{fitness:.4%}"

    def fitness(self, policy: pig.Policy) -> float:
        game, rival = self.game, self.rival
        if self.objective == "turns":
            return pig.expected_turns(policy, game)
        if rival is None:
            return pig.disadvantage(policy, game)
        return pig.duel(rival, policy, game) - pig.duel(policy, rival, game)

    def as_json(self) -> dict[str, object]:
        return {
            "problem": str(self),
            "game": asdict(self.game),
            "objective": self.objective,
            "opponent": self.opponent,
        }


def chosen_aim(
    game: pig.Game, objective: str | None, opponent: str | None, rules: Rules, otherwise: str
) -> Aim:
    """`otherwise` is the objective if nothing gives one."""
    saved = problems(rules)
    if objective is None and opponent is None:
        objectives = {text: own.objective for text, own in saved.items() if own.objective}
        objective = _agreed(objectives, rules, "--objective") or otherwise
        if objective not in OBJECTIVES:
            raise BadValueError(
                f"{next(iter(objectives))} was bred for the {objective}: give --objective"
            )
    objective = str(pig.Settings(objective="duel" if objective is None else objective).objective)
    if objective == "turns":
        if opponent is not None:
            raise BadValueError("--opponent needs a duel, and the objective here is turns")
        return Aim(game, objective, None, None)
    if opponent is not None:
        typed = pig.parse_policy(opponent)
        return Aim(game, objective, typed, opponent if typed else "optimal")
    rivals = {text: own.opponent for text, own in saved.items() if own.objective == "duel"}
    rival, source = _agreed(rivals, rules, "--opponent"), next(iter(rivals), "")
    words = opponent_in_words(rival, source)
    if isinstance(rival, str):
        raise BadValueError(
            f"{source} was bred against {words}, which a file cannot hold: give --opponent"
        )
    return Aim(game, objective, rival, words)


def parsed(*texts: str | None) -> dict[str, pig.Policy | None]:
    return {text: pig.parse_policy(text) for text in texts if text is not None}
