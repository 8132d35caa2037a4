"""From the many ways in which people write arithmetic to one list of plain tokens."""

import re
import unicodedata
from collections.abc import Container

from lessonlib.exercises.cells import QUOTES


class Refused(ValueError):
    """An answer that cannot be read. The message tells the student what to change."""


SYMBOLS = str.maketrans("−–—‐‑×⋅∗÷⁄∕[]{}٫٪،؛∙", "-----*·*///()().%,;·", "٬")
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
UNIT = r"(?:(?:bit|row|error|unit|year|card|block|point|mark)s?|[kcm]m|k?g)"
PRECISION = r"(?:rounded )?(?:to )?\d+ ?(?:d\.? ?p|s\.? ?f|decimals?(?: places?)?|sig\.? ?figs?)"
REMARK = rf"(?:{UNIT}|{PRECISION}|rounded|approx|approximately|exact|exactly)\.?"

# Notation that could be taken for two different numbers, and what to write instead.
AMBIGUOUS = [
    (
        r"\d\s*[¼-¾⅐-⅞]|(?<![\w^])\d+\s*\\[dt]?frac",
        "write a mixed number with a plus, as in 1 + 1/2",
    ),
    (r"\\sqrt\s*[\[(]\d+[\])]\s*\{", "write that root as a power, as in 8^(1/3)"),
    (r"\b(math|np|numpy)\.log\([^()]*,", "give a logarithm one number, as in log2(8)"),
    (r"(?<![\d.,/])[1-9]\d*·\d+(?![\d.,/])", "· may be a point or a product here: write . or *"),
    (r"^\d+[.,]\d*\(\d+\)$", "write a recurring decimal out, or a product with *"),
    (r"\d[₀-₉]|[×x*]\s*10-\d+$", "write a power with ^, as in 10^-2"),
    (r"/\d{1,3} \d{3}\b", "put a sign between the numbers, or close up the space"),
]
# Each is applied in turn, to text in lower case.
REWRITES = [
    (r"\\(left|right|[,;! ]|[()](?=.)|\)$)|\\(?=%)|[$£€]", ""),
    (r"\\(?:text|mathrm|operatorname) ?\(([^()]*)\)", r" \1"),
    (r"\\times|\\cdot", "*"),
    (r"\\div", "/"),
    (r"\\[dt]?(?=frac)|\\(?=log|ln|sqrt)", " "),
    (r"\b(?:math|np|numpy)\.log\b", "ln"),
    (r"\b(?:math|np|numpy)\.f?(?=sqrt|log|abs)", ""),
    (r"log_ ?(?:\((2|10)\)|(2|10))", r"log\1\2 "),
    (r"(?<=\d)\(,\)(?=\d)", ","),
    (r"^\s*(~|about\b|approx\w*\.?|leaf)|[\s.,;]+$", ""),
    (r"(?<![\d.,])0·(?=\d+(?![\d/]|[.,]\d))", "0."),
    (r"^\s*,(?=\d)", "."),
    (r"\*\*", "^"),
    (r"·|(?<![^\W\d])x(?=\s*[\d(])(?<=[\d)\s]x)", "*"),
    (r"√", " sqrt "),
]
REMARKS = re.compile(rf"(?<=[\d)%])(?:,? ?\( ?{REMARK} ?\)|,? {REMARK}|{UNIT}){{1,3}}$")
GROUPED = re.compile(r"(?<![\w.,])[1-9]\d{0,2}( \d{3})+(?!\d)")
TOKEN = re.compile(
    r"(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:e[-+]?\d+)?|(?:log2|log10|sqrt|ln)(?![^\W\d])|\w+|\S"
)
ORDINARY = re.compile(r"(?:[-+*/^()0-9 ]|\.(?=\d)|sqrt|log2)*[0-9)]")  # it needs no rewriting
PLAIN = re.compile(r"\d+(\.\d+)?", re.ASCII)


def plain_text(text: str) -> str:
    """Text in lower case, with one spelling for each digit and sign.

    >>> plain_text("“[٣ × ½]²”")
    '(3 * (1/2))^(2)'
    """
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0].translate(SUPERSCRIPTS)})", text)
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text))
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    return text.translate(SYMBOLS).lower().strip().strip(QUOTES)


def tokens_of(text: str, names: Container[str] = ()) -> list[str]:
    """The numbers, names and signs of some arithmetic, without its unit or precision.

    >>> tokens_of(r"\\frac{0·5}{2} bits (3 d.p.)")
    ['frac', '(', '0.5', ')', '(', '2', ')']
    """
    if ORDINARY.fullmatch(text) and not re.search(r"\d( +|\()\d|\*\*|10-|\+/?-", text):
        return TOKEN.findall(text)
    for pattern, advice in AMBIGUOUS:
        if re.search(pattern, text.strip().replace("⋅", "·")):
            raise Refused(advice)
    text = " ".join(plain_text(text).split())
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    if remark := REMARKS.search(text := " ".join(text.split())):
        # The unit in `12 rows` may also be a line's name, as in `1/2 rows`.
        is_unit = PLAIN.fullmatch(text[: remark.start()]) and len(remark[0]) > 2
        text = text if remark[0].strip() in names and not is_unit else text[: remark.start()]
    if re.fullmatch(r"[-(\d.,/% ]+(\+/?-|±)[\d.,%) ]+", text):
        raise Refused("give the value with no margin, or one minus sign")
    text = GROUPED.sub(lambda number: number[0].replace(" ", ""), text)
    return ["*" if token == "x" and at else token for at, token in enumerate(TOKEN.findall(text))]


def number_of(token: str, thousands: bool) -> float:
    """A numeral's value. `thousands` settles whether 15,166 is 15166 or 15.166."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
        return float(token.replace(",", "" if thousands else "."))
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", token):
        return float(token.replace(",", ""))
    if re.fullmatch(r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", token):
        token = token.replace(".", "")
    try:
        return float(token.rstrip(".").replace(",", "."))
    except ValueError:
        raise Refused(f"'{token}' is not one number") from None
