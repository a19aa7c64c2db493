"""Headless Chromium, which can reach nothing but loopback."""
import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


class Browsing:
    def open(self, file, scripts=True):
        options = webdriver.ChromeOptions()
        for argument in ("--headless", "--disable-dev-shm-usage", "--disable-background-networking",
                         "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
                         "--no-proxy-server", "--window-size=1100,900"):
            options.add_argument(argument)
        # Chromium's sandbox needs namespaces that root, and many containers, do not get.
        options.add_argument("--no-sandbox")
        options.ignore_local_proxy_environment_variables()
        self.browser = webdriver.Chrome(
            service=Service("/usr/bin/chromedriver", env={**os.environ, "HOME": str(self.folder)}),
            options=options)
        self.addCleanup(self.browser.quit)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get(file.as_uri())

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def shown(self, selector):
        return [element.text for element in self.find(selector) if element.is_displayed()]
