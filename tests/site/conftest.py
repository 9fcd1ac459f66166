import pytest

from browsing import Visitor, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    visitors = []

    def new_visitor(**options):
        visitors.append(Visitor(browser, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.page.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
