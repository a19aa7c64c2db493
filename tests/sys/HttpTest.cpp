#include "sys/Http.h"
#include "Testing.h"

using namespace culprit;

TEST_CASE("a URL loses its credentials and keeps what names its page") {
  CHECK(withoutCredentials("https://me:p@ss@host:8010/bb/?token=x#/builders/1/builds/2") ==
        "https://host:8010/bb/#/builders/1/builds/2");
  CHECK(withoutCredentials("https://token@host/o/r/actions/runs/1?key=x&pr=7") ==
        "https://host/o/r/actions/runs/1?pr=7");
  CHECK(withoutCredentials("https://host/#/builders/1?token=x") == "https://host/#/builders/1");
  CHECK(withoutCredentials("https://host/log#access_token=x") == "https://host/log");
  CHECK(withoutCredentials("https://me:a/b#c@host/log") == "https://host/log");
  CHECK(withoutCredentials("https://me:start-of-password/") == "https://...");
  CHECK(withoutCredentials("me:password@host/") == "host/");
  for (const std::string harmless : {"http://[::1]:80/a@b", "http://host:80/a@b", "logs/a@b?.log",
                                     "https://host/o/r/pull/1#issuecomment-2", ""})
    CHECK(withoutCredentials(harmless) == harmless);
}
