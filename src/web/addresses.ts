import { BlockList, isIP } from "node:net";

/** The IPv4 blocks that are not globally reachable, and multicast. */
const SPECIAL_V4 = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.0.2.0/24",
  "192.88.99.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "198.51.100.0/24",
  "203.0.113.0/24",
  "224.0.0.0/3",
];
/** The blocks within global unicast that are tunnels, which can lead anywhere, or for documentation. */
const SPECIAL_V6 = ["2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"];
/** Prefixes whose last 32 bits are an IPv4 address: mapped, and NAT64. */
const CARRIERS = ["::ffff:", "64:ff9b::"];

const globalV6 = new BlockList();
globalV6.addSubnet("2000::", 3, "ipv6");
for (const carrier of CARRIERS) globalV6.addSubnet(`${carrier}0.0.0.0`, 96, "ipv6");

const special = new BlockList();
for (const [network = "", bits] of SPECIAL_V6.map((block) => block.split("/"))) {
  special.addSubnet(network, Number(bits), "ipv6");
}
for (const [network = "", bits] of SPECIAL_V4.map((block) => block.split("/"))) {
  for (const carrier of CARRIERS) special.addSubnet(carrier + network, 96 + Number(bits), "ipv6");
}

/** Whether an IP address is on the public internet. False for anything that is not plainly an address. */
export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 0 || address.includes("%")) return false;
  const v6 = isIP(address) === 4 ? `::ffff:${address}` : address;
  return globalV6.check(v6, "ipv6") && !special.check(v6, "ipv6");
}

/** Whether the operator's list names the URL's host. An entry with a port allows that port alone. */
export function isAllowedHost({ hostname, port }: URL, allowed: readonly string[]): boolean {
  const spellings = [hostname, hostname.replace(/^\[|\]$/g, ""), `${hostname}:${port || 443}`];
  return allowed.some((entry) => spellings.includes(entry.toLowerCase()));
}
