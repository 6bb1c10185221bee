"""The OpenAPI document is current and true."""

import json

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from termfold.analyses import ANALYSES
from tests.support import EXAMPLES, ROOT

PUBLISHED = ROOT / "openapi/openapi.json"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_path(PUBLISHED)


def test_the_published_document_is_the_served_one(server):
    served = httpx.get(f"{server}/openapi.json").json()
    assert served == json.loads(PUBLISHED.read_text()), (
        "python -m termfold.api.openapi > openapi/openapi.json"
    )


def test_the_document_is_valid_openapi(schema):
    schema.validate()


@pytest.mark.parametrize("path", ["/reference", "/health/live", "/health/ready", "/metrics"])
def test_the_service_paths_answer_as_described(schema, server, path):
    assert schema[path]["GET"].Case().call_and_validate(server, checks=CHECKS).status_code == 200


@pytest.mark.parametrize("name", ANALYSES)
def test_the_example_works_and_its_reply_is_as_described(schema, server, name):
    operation = schema[ANALYSES[name].path]["POST"]
    example = operation.definition.raw["requestBody"]["content"]["application/json"]["example"]
    case = operation.Case(body=example, media_type="application/json")
    reply = case.call_and_validate(server, checks=CHECKS, timeout=60)
    assert reply.status_code == 200
    assert [] not in (reply.json().get("terms"), reply.json().get("clusters")), "it shows nothing"


@pytest.mark.parametrize("name", ANALYSES)
def test_generated_requests_get_no_server_error_and_no_undescribed_reply(schema, server, name):
    operation = schema[ANALYSES[name].path]["POST"]

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
    def check(case):
        case.call_and_validate(server, checks=CHECKS, timeout=60)
        # Random ids are refused early, so each random option is also tried on real data.
        for option, value in (case.query or {}).items():
            if option != "format":
                real = operation.Case(
                    body=EXAMPLES[name], media_type="application/json", query={option: value}
                )
                real.call_and_validate(server, checks=CHECKS, timeout=60)

    check()
