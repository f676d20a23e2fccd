"""Debian's headless Chromium, kept off the network."""

import json
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

SWITCHES = (
    "--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-default-apps", "--disable-domain-reliability", "--no-pings", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--window-size=1280,900",
)  # fmt: skip


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for switch in SWITCHES:
            options.add_argument(switch)
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING", "performance": "ALL"})
        self.driver = webdriver.Chrome(options, Service(shutil.which("chromedriver")))

    def open(self, path):
        self.driver.get("about:blank")
        self.requests(), self.complaints()
        self.driver.get(path.as_uri())
        self.settle()

    def settle(self):
        done = "return document.querySelector('main').ariaBusy === 'false'"
        WebDriverWait(self.driver, 60, 0.05).until(lambda driver: driver.execute_script(done))

    def scroll_to(self, element):
        """The page fits and draws only what comes near the screen."""
        script = (
            "arguments[0].scrollIntoView();"
            "requestAnimationFrame(() => requestAnimationFrame(arguments[1]))"
        )
        self.driver.execute_async_script(script, element)
        self.settle()

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")).select_by_value(value)
        self.settle()

    def texts(self, selector):
        """Of the visible elements, with white space tidied."""
        script = (
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility()).map((each) => each.textContent)"
        )
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def emulate(self, width=1280, height=900, scheme="light", media=""):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"media": media, "features": features}
        )

    def complaints(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses asked for since the last call, apart from the page's own data."""
        log = self.driver.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        addresses = [event["params"]["request"]["url"] for event in sent]
        return [each for each in addresses if not each.startswith(("data:", "blob:", "chrome"))]
