# For the tests of JUnit files, and the commands of docs/regression.md.
TEST_PACKAGES += jq libxml2-utils parallel python3-junitparser
