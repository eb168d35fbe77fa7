import { expect, test } from "vitest";
import { isAllowedHost, isPublicAddress } from "../../src/web/addresses.js";

// The rule is a pure function: nothing here is looked up or connected to.

const words = (text) => text.trim().split(/\s+/);

test("private, loopback, link-local and other special addresses are not public, in any spelling", () => {
  const addresses = words(`
    0.0.0.0 10.0.0.1 10.255.255.255 100.64.0.1 127.0.0.1 127.9.9.9 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.1
    192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 0:0:0:0:0:0:0:1 fe80::1 FE80::1%eth0 fc00::1
    fd12::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1 2001::1
    2001:db8::1 localhost 2130706433 0177.0.0.1 1.2.3`);
  expect(addresses.filter(isPublicAddress)).toEqual([]);
});

test("their neighbours are public", () => {
  const addresses = words(`
    9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.1 169.253.0.1 172.15.255.255 172.32.0.0 192.169.0.1
    223.255.255.254 2001:200::1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1`);
  expect(addresses.filter(isPublicAddress)).toEqual(addresses);
});

test.each([
  ["https://wiki.test:8443/", "Wiki.Test", true],
  ["https://wiki.test/", "wiki.test:443", true],
  ["https://[::1]:8443/", "::1", true],
  ["https://wiki.test:8443/", "wiki.test:443", false],
  ["https://a.wiki.test/", "wiki.test", false],
  ["https://wiki.test/", "", false],
])("%s against the entry %j", (url, entry, expected) => {
  expect(isAllowedHost(new URL(url), [entry])).toBe(expected);
});
