export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#ffffff, #14171c);
  --panel: light-dark(#f5f6f8, #1c2027);
  --rule: light-dark(#d9dde3, #323945);
  --text: light-dark(#1d2229, #dfe4ec);
  --quiet: light-dark(#5c6673, #97a2b1);
  --link: light-dark(#1a5fc4, #7db1ff);
  --good: light-dark(#17702f, #62cf83);
  --bad: light-dark(#bc2230, #ff8b8f);
  --caution: light-dark(#855b00, #ecc05e);
  --added: light-dark(#e6f8ea, #16291e);
  --added-word: light-dark(#a5e8b6, #235c35);
  --removed: light-dark(#fdeceb, #321b1e);
  --removed-word: light-dark(#f9bdba, #7a2c31);
  --carried: light-dark(#eef3fc, #182233);
  --authored: light-dark(#7b35c9, #c9a2ff);
  --noted: light-dark(#fff7dc, #2e2814);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
[data-theme="light"] { color-scheme: light; }
[data-theme="dark"] { color-scheme: dark; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
a { color: var(--link); text-decoration: none; }
code, kbd, .path { font-family: var(--mono); }
ins { color: var(--good); text-decoration: none; }
del { color: var(--bad); text-decoration: none; }
:focus-visible, .note:focus, .line:focus { outline: 2px solid var(--link); outline-offset: -2px; }

nav { position: fixed; inset: 0 auto 0 0; width: 290px; display: flex; flex-direction: column; gap: 10px; padding: 14px 12px; background: var(--panel); border-right: 1px solid var(--rule); }
button, input { padding: 5px 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--page); color: inherit; font: inherit; font-size: 12px; }
button { cursor: pointer; white-space: nowrap; }
button[aria-pressed="true"] { background: var(--text); color: var(--page); }
.controls { display: flex; }
#split { border-radius: 6px 0 0 6px; }
#unified { border-radius: 0 6px 6px 0; margin: 0 auto 0 -1px; }
#files { flex: 1; min-height: 0; overflow: auto; font-size: 13px; }
#files::after { content: attr(data-verdict); color: var(--quiet); overflow-wrap: anywhere; }
#files h2 { margin: 8px 0 2px; color: var(--level, var(--quiet)); font-size: 11px; letter-spacing: 0.04em; text-transform: uppercase; }
#files ol { margin: 0 0 14px; padding: 0; list-style: none; }
#files a { display: flex; align-items: center; gap: 6px; padding: 2px 8px; border-radius: 5px; color: inherit; }
#files a:hover, #files [aria-current] a { background: var(--rule); }
#files a:has([data-label="deleted"]) .name { text-decoration: line-through; }
.name, .folder { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.folder { display: block; margin-top: 2px; color: var(--quiet); font-size: 12px; }
.amounts { margin-left: auto; font: 12px var(--mono); white-space: nowrap; }
.badge { padding: 0 6px; border-radius: 9px; background: var(--level); color: var(--page); font-size: 11px; font-weight: 600; }
.keys { display: flex; flex-wrap: wrap; gap: 4px 12px; margin: 0; color: var(--quiet); font-size: 12px; }
kbd { padding: 0 4px; border: 1px solid var(--rule); border-radius: 4px; background: var(--page); }

main { margin-left: 290px; padding: 20px 24px 80vh; }
header { overflow-wrap: anywhere; }
header p { margin: 8px 0; }
h1 { margin: 0; font-size: 20px; line-height: 1.3; }
summary { cursor: pointer; }
.aside, .hint, small { color: var(--quiet); }
.passed, [data-label="created"] { --level: var(--good); }
.failed, .error, [data-label="deleted"] { --level: var(--bad); }
.partial, .skipped, .stale, .gap, .warning, [data-kind="doubtful"] h2 { --level: var(--caution); }
[data-label="moved"] { --level: var(--link); }
.authorship, [data-label="authored"], [data-kind="authored"] h2 { --level: var(--authored); }
.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; }
.status { padding: 2px 12px; border-radius: 14px; background: var(--level); color: var(--page); font-weight: 600; }
.banner, #filtered { padding: 8px 12px; border-radius: 6px; background: var(--noted); overflow-wrap: anywhere; }
.notes { margin-top: 10px; }
.notes summary { color: var(--level); font-weight: 600; }
.notes small { margin-left: 6px; font-size: 13px; font-weight: 400; }
.notes ul { max-height: 12em; margin: 4px 0; padding-left: 32px; overflow: auto; font-size: 13px; }
.next { margin-top: 14px; padding: 2px 12px; border: 1px solid var(--rule); border-radius: 6px; background: var(--panel); }
.command { display: flex; align-items: center; gap: 10px; margin-bottom: 8px; }
.command code { padding: 5px 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--page); font-size: 12px; user-select: all; }

.heading { display: flex; align-items: baseline; gap: 10px; margin: 24px 0 8px; }
.heading h2 { margin: 0; color: var(--level, inherit); font-size: 15px; }
.heading .aside { white-space: nowrap; }
.fold-all { margin-left: auto; }
.hint { margin: -4px 0 8px; font-size: 13px; overflow-wrap: anywhere; }
.file { margin-bottom: 4px; border: 1px solid var(--rule); border-radius: 6px; overflow: clip; }
.file[open] { margin-bottom: 14px; }
.file > summary { position: sticky; top: 0; z-index: 1; display: flex; align-items: center; gap: 8px; padding: 6px 12px; background: var(--panel); }
.file > summary::before { content: "▸"; color: var(--quiet); }
.file[open] > summary::before { content: "▾"; }
.path { font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
.tag { flex: none; padding: 0 6px; border: 1px solid; border-radius: 9px; color: var(--level, var(--quiet)); font-size: 11px; }
.tag[data-label="edited"] { padding: 0; border: 0; font-size: 12px; }
.body { content-visibility: auto; }
.body .aside { margin: 8px 12px; }
.hunk { padding: 0 12px; border-block: 1px solid var(--rule); color: var(--quiet); font: 11px/18px var(--mono); }
.run { display: grid; grid-template-columns: minmax(0, 1fr); }
.line { display: flex; font: 12px/20px var(--mono); }
.line::before, .line::after { flex: none; order: -1; width: 46px; padding-right: 8px; color: var(--quiet); text-align: right; box-sizing: border-box; }
.line::before { content: attr(data-before); }
.line::after { content: attr(data-after); }
.line code { flex: 1; min-width: 0; padding-left: 2ch; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
.line code::before { float: left; margin-left: -2ch; }
.removed, .earlier { background: var(--removed); }
.added { background: var(--added); }
.removed code::before { content: "−"; color: var(--bad); }
.added code::before { content: "+"; color: var(--good); }
.carried { background: var(--carried); }
.carried code::before { color: var(--link); }
.authored { box-shadow: inset 4px 0 var(--authored); }
.line:is(.authored, .mention) { position: relative; }
.line:is(.authored, .mention) code { padding-right: 64px; }
.origin { position: absolute; right: 6px; color: var(--quiet); font: 11px/20px system-ui, sans-serif; }
.origin::before { content: "mention"; }
.authored .origin::before { content: "authored"; color: var(--authored); font-weight: 600; }
mark { border-radius: 2px; color: inherit; }
:is(.removed, .earlier) mark, .removed [data-end]::after { background: var(--removed-word); }
.added mark, .added [data-end]::after { background: var(--added-word); }
[data-end]::after { content: attr(data-end); margin-left: 1ch; padding: 0 4px; border-radius: 3px; font-size: 10px; }
.escape { border-radius: 2px; outline: 1px solid var(--caution); background: var(--noted); color: var(--caution); }
.elided { font-size: 0; cursor: pointer; }
.elided::before { content: "… " attr(data-label) " …"; padding: 0 1ch; color: var(--link); font-size: 12px; }
.twin { display: none; }
.caption, .fold > summary { margin: 0; padding: 1px 12px; background: var(--carried); color: var(--quiet); font-size: 12px; overflow-wrap: anywhere; }
.caption { border-top: 1px solid var(--rule); color: inherit; }
.fold > summary { padding-left: 46px; color: var(--link); }
.note { grid-column: 1 / -1; margin: 0; padding: 6px 12px; border-left: 3px solid var(--level); background: var(--noted); font-size: 13px; overflow-wrap: anywhere; }
.note b { color: var(--level); }
.place { color: var(--quiet); }
[data-column] :is(.hunk, .caption, .note, .earlier, summary, .heading, .hint) { user-select: none; }

[data-view="split"] .run { grid-template-columns: repeat(2, minmax(0, 1fr)); }
[data-view="split"] :is(.change, .move) { background: var(--panel); }
[data-view="split"] .change > * { grid-row: var(--row); }
[data-view="split"] .line { grid-column: 1; }
[data-view="split"] :is(.added, .twin) { display: flex; grid-column: 2; border-left: 1px solid var(--rule); }
[data-view="split"] :is(.added, .twin)::before, [data-view="split"] .line:not(.added, .twin)::after { display: none; }
[data-view="split"] .move :is(.caption, summary) { width: 50%; }
[data-view="split"] .here :is(.caption, summary) { margin-left: 50%; border-left: 1px solid var(--rule); }
[data-view="split"][data-column="left"] :is(.added, .twin), [data-view="split"][data-column="right"] .line:not(.added, .twin) { user-select: none; }

@media (max-width: 760px) {
  nav { position: static; width: auto; max-height: 34vh; border-right: 0; border-bottom: 1px solid var(--rule); }
  main { margin: 0; padding: 12px 8px 80vh; }
  h1 { font-size: 17px; }
  .keys { display: none; }
  .line::before, .line::after { width: 32px; padding-right: 4px; }
  .line:has(.origin) { flex-wrap: wrap; }
  .line:is(.authored, .mention) code { padding-right: 0; }
  .origin { position: static; order: -2; width: 100%; padding-left: 10px; }
}
`;
