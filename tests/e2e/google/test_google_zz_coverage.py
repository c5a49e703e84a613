"""Runs last: what the other tests of this folder have left out."""

from google_audit import AUDIT
from vendor_api import last_in_folder


def test_every_operation_is_one_of_googles():
    assert AUDIT.unknown_operations() == []


def test_no_documented_parameter_is_ignored():
    assert AUDIT.undeclared_inputs() == []


def test_every_operation_has_succeeded(request):
    last_in_folder(request)
    assert AUDIT.never_succeeded() == []
