"""A rule's weights as conditions that a person can follow."""

LARGEST_WHOLE = 10_000  # past this, a weight reads better as a decimal
DIGITS = 5
SLIGHT = 1 / 10  # of a unit's largest weight: solving for less would print huge numbers
NEGLIGIBLE = 1e-100  # of its bias: dividing by less could overflow

Terms = dict[str, float]  # the weight of each feature that has one


def _number(value: float) -> str:
    is_whole = value % 1 == 0 and abs(value) < 1e15
    return str(int(value)) if is_whole else f"{float(f'{value:.{DIGITS}g}'):.15g}"


def _sum(terms: Terms, constant: float | None = None) -> str:
    text = "" if constant is None else _number(constant)
    for name, weight in terms.items():
        factor = f"{_number(abs(weight))} * ".removeprefix("1 * ")
        text += f" {'-' if weight < 0 else '+'} {factor}{name}"
    return text.removeprefix(" + ").strip()


def _gains_first(terms: Terms) -> Terms:
    return dict(sorted(terms.items(), key=lambda term: term[1] < 0))


def _in_whole_numbers(terms: Terms, bias: float, subject: str) -> str:
    if len(terms) == 1:
        ((name, weight),) = terms.items()
        bound = bias // abs(weight)
        relation, bound = ("<=", bound) if weight < 0 else (">=", -bound)
        return f"{name} {relation} {_number(bound)}"
    if (divisor := -terms.get(subject, 0)) > 0:
        rest = _gains_first({name: terms[name] for name in terms if name != subject})
        if divisor == 1:
            return f"{subject} <= {_sum(rest, bias)}"
        if bias % divisor or max(rest.values()) < 0:
            return f"{subject} <= ({_sum(rest, bias)}) / {divisor:g}"
        return f"{subject} <= {_number(bias / divisor)} + ({_sum(rest)}) / {divisor:g}"
    if max(terms.values()) < 0:
        return f"{_sum({name: -weight for name, weight in terms.items()})} <= {_number(bias)}"
    return f"{_sum(_gains_first(terms))} >= {_number(-bias)}"


def _in_decimals(terms: Terms, bias: float, subject: str) -> str:
    slope = terms[subject]
    rest = {name: -weight / slope for name, weight in terms.items() if name != subject}
    return f"{subject} {'<=' if slope < 0 else '>='} {_sum(rest, -bias / slope)}"


def in_words(units: list[list[float]], names: list[str], subject: str, go: str, never: str) -> str:
    """Each condition is solved for `subject` where it can be. `go` is a verb, such as "roll"."""
    conditions = []
    for *weights, bias in units:
        terms = {name: weight for name, weight in zip(names, weights, strict=True) if weight}
        largest = max(map(abs, weights))
        if largest <= NEGLIGIBLE * abs(bias):
            if bias >= 0:
                return f"Always {go}."
        elif largest <= LARGEST_WHOLE and all(each.is_integer() for each in (*weights, bias)):
            conditions.append(_in_whole_numbers(terms, bias, subject))
        elif abs(terms.get(subject, 0)) / largest >= SLIGHT:
            conditions.append(_in_decimals(terms, bias, subject))
        else:
            heaviest = max(terms, key=lambda name: abs(terms[name]))
            conditions.append(_in_decimals(terms, bias, heaviest))
    return f"{go.capitalize()} while " + "\n  or while ".join(conditions) if conditions else never
