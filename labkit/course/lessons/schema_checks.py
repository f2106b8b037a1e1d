"""Judges a hand-written JSON Schema by what it accepts, not by how it is written."""

from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from referencing import Registry

from labkit.course.trial import Trial, Wrong, expect
from labkit.host.steps import Json


def expect_schema(
    trial: Trial, schema: Any, accepts: list[Json], rejects: list[tuple[Json, str]]
) -> None:
    trial.tried = "Read your input schema."
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise Wrong(
            f"It is not JSON Schema: {error.message}. "
            "The types are string, integer, number, boolean, array and object."
        ) from None
    is_object = isinstance(schema, dict) and schema.get("type") == "object"
    expect(is_object, 'Its own "type" must be "object".')
    validator = Draft202012Validator(schema, registry=Registry())
    for arguments in accepts:
        trial.tried = f"Tested your schema with `{arguments}`, which is a good call."
        for problem in validator.iter_errors(arguments):
            raise Wrong(f"It refused that: {problem.message}.")
    for arguments, question in rejects:
        trial.tried = f"Tested your schema with `{arguments}`, which is a bad call."
        expect(not validator.is_valid(arguments), f"It accepted that. {question}")
