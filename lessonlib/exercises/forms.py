"""Read one line's value: a number, a list of numbers, a choice or several choices.

A form is plain data. It has a `name`, what it `asks`, and the shape that is `wanted`, in words.
A list of numbers also has `labels`. A choice has `options` and `aliases`, and several a `count`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lessonlib.exercises.arithmetic import MAX_DEPTH, Names, evaluate
from lessonlib.exercises.cells import QUOTES
from lessonlib.exercises.notation import PLAIN, Refused

Form = Mapping[str, Any]

EQUALS = re.compile(r"[-=]>|[=≈→]|\\approx")
FIGURE = r"[-−\d.,·%]+"
DECIMAL = r"[-−]?\d*[.,·](\d+)"
SEPARATORS = (";", r";|,\s", "[;,]", r"[;\n]", r"[;\n]|,\s", r"[;,\n]", r"[;\s]|,\s", r"[;,\s]")


def read_value(form: Form, text: str, names: Names) -> list[Any]:
    """Each thing that the text may mean. Raises Refused if it means nothing."""
    if "labels" in form:
        return _numbers(text, form["labels"], names)
    if "count" in form:
        return [_choices(text, form)]
    return [_choice(text, form)] if "options" in form else _number(text, names)


def _number(text: str, names: Names) -> list[float]:
    """The end of a chain such as `48/121 = 0.397`, or a value that is given twice."""
    if PLAIN.fullmatch(text.strip()):
        return evaluate(text)
    text = re.sub(r"\(\s*[=≈~]([^()]*)\)", r"=\1", text.replace("[", "(").replace("]", ")"))
    *working, result = _links(text)
    if working and not re.search(r"\d", result) and _values(working[-1], names):
        result = working.pop()  # as in `0.397 = gini_below`
    for link in working:
        # As in `0.397, where n = 11`: what follows is the value of something else.
        changes_subject = re.search(r"[\d)][,;\s]+[^\W\d][\w\s]*$|[<>!]$", link)
        if changes_subject and not _values(link, names):
            raise Refused("give one value, and put any note after a #")
    pair = re.fullmatch(r"(.*[^\s(*/^+×·−–-])(\s*)\(([^()]+)\)\.?", result, re.S)
    has_figure = pair and any(re.fullmatch(FIGURE, pair[side].strip()) for side in (1, 3))
    if pair and has_figure and "(" not in pair[1].rpartition(")")[2]:
        outside, inside = _values(pair[1], names), _values(pair[3], names)
        for figure, value, other in (pair[3], inside, outside), (pair[1], outside, inside):
            digits = re.fullmatch(DECIMAL, figure.strip())
            if digits and value and other and abs(value[0] - other[0]) < 10 ** -len(digits[1]):
                if len(digits[1]) > 1:
                    return other
                raise Refused("write * before the bracket for a product, or = for a result")
        # Other products show what the last bracket is, as in 5/16 (0) + 11/16 (0.397).
        is_weighted = re.search(r"([/.,]\d+|\))\s*\([\d.,]+\)", pair[1])
        if outside and pair[2] and re.fullmatch(FIGURE, pair[3]) and not is_weighted:
            raise Refused("write * before the bracket for a product, or = for a result")
    return evaluate(result, names)


def _links(text: str) -> list[str]:
    return [link.strip() for link in EQUALS.split(text) if link.strip()] or [""]


def _values(text: str, names: Names) -> list[float]:
    with suppress(Refused):
        return evaluate(text, names)
    return []


def _numbers(text: str, labels: Sequence[str], names: Names) -> list[tuple[float, ...]]:
    """The first way of cutting the text that gives a readable number for each label."""
    problem = None
    for items in _cuts(text, labels):
        try:
            if sum(item.strip().startswith("- ") for item in items) > 1:
                raise Refused("close up each minus sign, and use no dashes or bullets")
            readings = [_item(item, labels, names) for item in items]
        except Refused as why:
            problem = problem or why
            continue
        return list(dict.fromkeys(tuple(each[end] for each in readings) for end in (0, -1)))
    raise problem or Refused(
        f"give {len(labels)} numbers ({', '.join(labels)}), "
        "with a comma and a space, or a semicolon, between them"
    )


def _cuts(text: str, labels: Sequence[str]) -> Iterator[list[str]]:
    """Ways to cut a list into items. If it names every label, it goes by the labels' order."""
    rest, order = _without_labels(text, labels)
    attempts = [(rest, order)] if order else []
    if not order or order == sorted(order):  # a label may also be an earlier line's name
        attempts.append((text, list(range(len(labels)))))
    for whole, places in attempts:
        wholes = [_unbracketed(part) for part in dict.fromkeys([whole, _links(whole)[-1]])]
        for separators in SEPARATORS[:2], SEPARATORS[2:]:
            for part, separator in ((p, s) for p in wholes for s in separators):
                items = [item for item in re.split(separator, part) if item.strip(" \n,=:")]
                if len(items) == len(labels):
                    yield [item for _, item in sorted(zip(places, items, strict=True))]


def _without_labels(text: str, labels: Sequence[str]) -> tuple[str, list[int]]:
    """A list such as `3 fail 8 pass` without its labels, and the place of each in the form."""
    found = []
    for place, label in enumerate(labels if re.search(r"[^\W\d]", text) else ()):
        word = re.escape(label.removeprefix("if "))
        matches = list(re.finditer(rf"(?<![^\W\d])(if )?{word}(?!\w)['\"]?\s*[:=]?", text, re.I))
        if len(matches) != 1 or not re.search(r"[^\W\d]", label):
            return text, []
        found.append((*matches[0].span(), place))
    for start, end, _ in found:
        text = text[:start] + " " * (end - start) + text[end:]
    text = re.sub(r"[(\[][\s,;]*[)\]]|['\"]", " ", text)
    return text.strip(" \n,;:="), [place for _, _, place in sorted(found)]


def _item(text: str, labels: Sequence[str], names: Names) -> list[float]:
    """An item may have working before it, but not a total after it or a name of its own."""
    if re.fullmatch(r"\s*(\d+\.|00+\d*)", text):
        raise Refused(f"'{text.strip()}' is not a whole item; put a comma and a space between them")
    values = _number(text, names)
    for link in _links(text)[:-1]:
        worked = _values(link, names)
        if not worked or abs(worked[0] - values[0]) > 0.1 * max(abs(values[0]), 1):
            raise Refused(
                f"'{link:.40}' is not {values[0]:g}; "
                f"give just the numbers for {', '.join(labels)}, in that order"
            )
    return values


def _unbracketed(text: str) -> str:
    """A list without the brackets round it or round its rows, and with commas for 'and'."""
    text = text.strip().strip(QUOTES + "$").translate(str.maketrans("[]{}，；،؛", "()(),;,;"))
    text = re.sub(r"\s(and|&)\s", ", ", text).rstrip(". ")
    text = re.sub(r"(?<![\w)])\(([^()]*(?:;|,\s)[^()]*)\)(?!\s*[*/^×÷])", r"\1", text).strip()
    text = re.sub(r"(?<=\d)\)\s*[,;]\s*\((?=[\d.]+,)", ",", text)
    inside = text[1:-1]
    wrapped = text[:1] + text[-1:] == "()" and inside.find("(") <= inside.find(")")
    return _unbracketed(inside) if wrapped and text.count("(") <= MAX_DEPTH else text


def _choice(text: str, form: Form) -> str:
    """An option, perhaps with a reason after it that names no other."""
    if text in form["options"]:
        return text
    head, *reason = re.split(
        r"(?<=\S)\s*\(|[,;:.]\s|\s(?:because|since|as|[-–—])\s|\s(?=p\s*[<>])", text, maxsplit=1
    )
    for attempt, rest in (text, ""), (head, "".join(reason)):
        for spelling, option in _spellings(form):
            if _label(spelling) == _label(attempt):
                if others := options_in(rest, form) - {option}:
                    raise Refused(f"it names both {option} and {min(others)}; put notes after a #")
                return option
    raise Refused(f"'{text:.40}' is not one of {', '.join(form['options'])}")


def options_in(text: str, form: Form) -> set[str]:
    """The options that a text mentions. A single letter counts only as an option's own name."""
    found = set()
    for spelling, option in (
        sorted(_spellings(form), key=lambda pair: -len(pair[0])) if text else ()
    ):
        word = rf"(?<!\w){re.escape(spelling)}(?!\w)"
        text, times = re.subn(word, " ", text, flags=re.I * (len(spelling) > 1))
        if times and (len(spelling) > 1 or spelling == option):
            found.add(option)
    return found


def _spellings(form: Form) -> list[tuple[str, str]]:
    return [*((o, o) for o in form.get("options", ())), *form.get("aliases", {}).items()]


def _choices(text: str, form: Form) -> tuple[str, ...]:
    problem = None
    for separator in (r"[;,\n]", r"[;,\s]", r"[;,\s+/_-]"):
        parts = [part.strip(" -•") for part in re.split(separator, _unbracketed(text))]
        if len(parts := [part for part in parts if part]) == form["count"]:
            try:
                chosen = tuple(_choice(part, form) for part in parts)
            except Refused as why:
                problem = problem or why
                continue
            if len(set(chosen)) == form["count"]:
                return chosen
    raise problem or Refused(f"give {form['count']} different names, with commas between them")


def _label(text: str) -> str:
    text = "".join(text.casefold().split()).strip(QUOTES + ".,;![]()*")
    return re.sub(r"(?<=\d),(?=\d)", ".", text.replace("≥", ">="))
