"""A perceptron's weights as a rule that a person can follow."""

NAMES = {
    "rolls": "rolls so far",
    "turn_total": "turn total",
    "score": "your score",
    "opponent": "opponent's score",
}
LARGEST_WHOLE = 1000  # past this, a weight reads better as a decimal
NEGLIGIBLE = 1e-100  # of a unit's largest number; dividing by less could overflow

Terms = dict[str, float]  # the weight of each feature that has one


def _sum(terms: Terms, constant: float | None = None) -> str:
    text = "" if constant is None else f"{constant + 0.0:.12g}"
    for name, weight in terms.items():
        factor = f"{abs(weight):.12g} * ".removeprefix("1 * ")
        text += f" {'-' if weight < 0 else '+'} {factor}{NAMES[name]}"
    return text.removeprefix(" + ").strip()


def _gains_first(terms: Terms) -> Terms:
    return dict(sorted(terms.items(), key=lambda term: term[1] < 0))


def _in_whole_numbers(terms: Terms, bias: float) -> str:
    if len(terms) == 1:
        ((name, weight),) = terms.items()
        bound = bias // abs(weight)
        relation, bound = ("<=", bound) if weight < 0 else (">=", -bound)
        return f"{NAMES[name]} {relation} {_sum({}, bound)}"
    if (divisor := -terms.get("turn_total", 0)) > 0:
        rest = _gains_first({name: terms[name] for name in terms if name != "turn_total"})
        if divisor == 1:
            return f"turn total <= {_sum(rest, bias)}"
        if bias % divisor or max(rest.values()) < 0:
            return f"turn total <= ({_sum(rest, bias)}) / {divisor:g}"
        return f"turn total <= {bias / divisor:.12g} + ({_sum(rest)}) / {divisor:g}"
    if max(terms.values()) < 0:
        return f"{_sum({name: -weight for name, weight in terms.items()})} <= {_sum({}, bias)}"
    return f"{_sum(_gains_first(terms))} >= {_sum({}, -bias)}"


def _in_decimals(terms: Terms, bias: float, subject: str) -> str:
    slope = terms[subject]
    rest = {name: -weight / slope for name, weight in terms.items() if name != subject}
    return f"{NAMES[subject]} {'<=' if slope < 0 else '>='} {_sum(rest, -bias / slope)}"


def in_words(units: list[list[float]], features: tuple[str, ...]) -> str:
    conditions = []
    for *weights, bias in units:
        least = NEGLIGIBLE * max(map(abs, (*weights, bias)))
        terms = {name: weight for name, weight in zip(features, weights, strict=True) if weight}
        is_short = max(map(abs, weights)) <= LARGEST_WHOLE
        if terms and is_short and all(weight.is_integer() for weight in (*weights, bias)):
            conditions.append(_in_whole_numbers(terms, bias))
        elif subjects := [name for name in terms if abs(terms[name]) > least]:
            subject = "turn_total" if "turn_total" in subjects else subjects[0]
            conditions.append(_in_decimals(terms, bias, subject))
        elif bias >= 0:
            return "Always roll."
    if not conditions:
        return "Hold after the first roll."
    return "Roll while " + "\n  or while ".join(conditions)
