"""What pydantic finds wrong with options, settings or a request, in the reader's language."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from corpus.language import N_, _

# The mistakes that people make. A rarer one keeps pydantic's English.
_CAUSES = {
    "missing": N_("this is needed"),
    "extra_forbidden": N_("there is no such option"),
    "greater_than": N_("give more than {gt}"),
    "greater_than_equal": N_("give at least {ge}"),
    "less_than": N_("give less than {lt}"),
    "less_than_equal": N_("give at most {le}"),
    "literal_error": N_("choose from {expected}"),
    "string_too_short": N_("this cannot be empty"),
    "too_short": N_("this cannot be empty"),
    "string_too_long": N_("give at most {max_length:,} characters"),
    "too_long": N_("give at most {max_length:,} items"),
    "string_type": N_("give text"),
    "list_type": N_("give a list"),
    "json_invalid": N_("this is not valid JSON"),
    **dict.fromkeys(
        ("dict_type", "model_type", "model_attributes_type"), N_("give names with their values")
    ),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), N_("give a whole number")),
    **dict.fromkeys(("float_type", "float_parsing"), N_("give a number")),
    **dict.fromkeys(("bool_type", "bool_parsing"), N_("give true or false")),
}


def describe_problem(problem: ErrorDetails) -> str:
    if problem["type"] in _CAUSES:
        cause = _(_CAUSES[problem["type"]], **problem.get("ctx", {}))
        if problem["type"] == "literal_error":
            cause = cause.replace(" or ", ", ")
    else:
        cause = problem["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, problem['loc']))}: {cause}".lstrip(": ")


def first_problem(error: ValidationError) -> str:
    return describe_problem(error.errors()[0])
