/** What programs need to find their tools and a place to work. None of it is a secret. */
const HARMLESS = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP)$/,
  /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMFILES)$/,
  /^(JAVA_HOME|GOROOT|GOPATH|GOBIN|CARGO_HOME|RUSTUP_HOME|DOTNET_ROOT|DOTNET_CLI_TELEMETRY_OPTOUT)$/,
  /^(NODE_EXTRA_CA_CERTS|MORTISE_WEB_ALLOW)$/,
];

/** The environment of all that works for a tenant. A secret can have any name, so only known names pass. */
export function tenantEnvironment(env: NodeJS.ProcessEnv, passed: readonly string[]): NodeJS.ProcessEnv {
  const passes = (name: string): boolean =>
    !/^MORTISE_JWT_/i.test(name) && (passed.includes(name) || HARMLESS.some((rule) => rule.test(name.toUpperCase())));
  return Object.fromEntries(Object.entries(env).filter(([name]) => passes(name)));
}
