"""Runs last: what the other tests of this folder have left out."""

from vendor_api import Coverage
from zendesk_desk import AUDIT


class TestCoverage(Coverage):
    audit = AUDIT
