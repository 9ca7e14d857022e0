"""Test the site in Firefox and in WebKitGTK. `make test-other-browsers` runs this."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import perceptron_lib as pl
from tests.browser.website import serve_site

TIMEOUT_SECONDS = 120
# Selenium's WebKitGTK driver calls one of Selenium's own deprecated parameters.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(os.environ["GECKODRIVER"]))


def start_webkit():
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    )


@pytest.fixture(params=[start_firefox, start_webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 900)
        yield driver


def wait_until(driver, expression):
    WebDriverWait(driver, TIMEOUT_SECONDS).until(
        lambda _: driver.execute_script(f"return {expression}"), expression
    )


def wait_for_text(driver, selector, text):
    wait_until(driver, f"document.querySelector({selector!r})?.textContent.includes({text!r})")


def find_element(driver, selector):
    """Return the first match of `selector`, once it exists, scrolled into view."""
    wait_until(driver, f"!!document.querySelector({selector!r})")
    element = driver.find_element("css selector", selector)
    driver.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
    return element


def click_button(driver, selector, name):
    find_element(driver, selector)
    button = driver.find_element("css selector", selector).find_element(
        "xpath", f".//button[contains(., '{name}')]"
    )
    driver.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", button)
    button.click()


def operate_figure(driver):
    find_element(driver, '#training-1 [aria-label="margin γ"]').send_keys(Keys.END)
    wait_for_text(driver, "#training-1 .pl-sentence", pl.explore.training(margin=1, step=0).sentence)
    find_element(driver, "#training-1 .pl-play").click()
    wait_for_text(driver, "#training-1 .pl-sentence", pl.explore.training(margin=1).sentence)
    point = find_element(driver, "#training-1 .pl-handle circle")
    webdriver.ActionChains(driver).click_and_hold(point).move_by_offset(8, 8).move_by_offset(
        8, 8
    ).release().perform()
    wait_for_text(driver, "#training-1 .pl-controls", "measured γ")


def answer_exercises(driver):
    find_element(driver, "#exercise-03-trace input").send_keys("[[1, 1, 1]]", Keys.ENTER)
    wait_for_text(driver, "#exercise-03-trace .pl-verdict", "Not yet")
    find_element(driver, "#exercise-03-update")
    find_element(driver, "#exercise-03-update .cm-line:last-child").click()
    webdriver.ActionChains(driver).send_keys(Keys.END, Keys.BACKSPACE * 3, "w").perform()
    click_button(driver, "#exercise-03-update", "Check")
    find_element(driver, "#your-rule")
    wait_for_text(driver, "#your-rule .pl-sentence", "never started")


def test_lesson_03_works_and_is_restored_offline(driver):
    with serve_site() as url:
        driver.get(f"{url}03_update_rule.html")
        operate_figure(driver)
        answer_exercises(driver)
        find_element(driver, '[id^="prediction-"] .pl-choice').click()
        wait_until(driver, "!!document.querySelector('details.pl-reveal[open]')")
        wait_until(driver, "navigator.serviceWorker.controller?.state === 'activated'")

    driver.get("about:blank")  # Firefox's driver would bypass the service worker on a refresh
    driver.get(f"{url}03_update_rule.html")
    wait_for_text(driver, "#exercise-03-trace .pl-verdict", "Not yet")
    find_element(driver, "#training-1")
    wait_for_text(driver, "#training-1 .pl-controls", "measured γ")
    driver.get(f"{url}01_model.html")
    click_button(driver, ".pl-example", "Run")
    wait_until(driver, "!!document.querySelector('.pl-example[data-status=done]')")
