from accessibility import assert_accessible
from playwright.sync_api import expect
from programs import filled_in, model_code, run

from regquiz import show


def test_a_slip_in_a_program_is_named_and_a_second_result_mends_it(page, server, tmp_path):
    page.goto(f"{server.url}/q/code-ridge/1")
    with page.expect_download() as download:
        page.get_by_role("link", name="Python script").click()
    starter, right = download.value.path().read_text("utf-8"), model_code(show("code-ridge", 1).question, "python")
    for code, verdict in ((right.replace("[0] + [1]", "[1] + [1]"), "You penalised the intercept"), (right, "Correct")):
        _, result = run(filled_in(starter, code), "python", tmp_path / verdict)
        page.get_by_label("Open your result file").nth(1).set_input_files(result)
        expect(page.get_by_text("Filled in from that file")).to_be_visible()
        page.locator("#feedback-1 button").first.click()
        expect(page.locator("#feedback-1")).to_contain_text(verdict, timeout=20_000)
    assert_accessible(page)
