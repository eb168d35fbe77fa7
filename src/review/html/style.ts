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
:focus-visible, .note:focus { outline: 2px solid var(--link); outline-offset: -2px; }

nav { position: fixed; inset: 0 auto 0 0; width: 290px; display: flex; flex-direction: column; gap: 10px; padding: 14px 12px; background: var(--panel); border-right: 1px solid var(--rule); }
button, input { padding: 5px 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--page); color: inherit; font: inherit; font-size: 12px; }
button { cursor: pointer; white-space: nowrap; }
button[aria-pressed="true"] { background: var(--text); color: var(--page); }
.controls { display: flex; }
#split { border-radius: 6px 0 0 6px; }
#unified { border-radius: 0 6px 6px 0; margin: 0 auto 0 -1px; }
#files { flex: 1; margin: 0; padding: 0; overflow: auto; list-style: none; font-size: 13px; }
#files a { display: flex; align-items: center; gap: 6px; padding: 2px 8px; border-radius: 5px; color: inherit; }
#files a:hover, #files [aria-current] a { background: var(--rule); }
.name, .folder { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.folder { display: block; margin-top: 6px; color: var(--quiet); font-size: 12px; }
.filtered .folder { display: none; }
.amounts { margin-left: auto; font: 12px var(--mono); white-space: nowrap; }
.badge { padding: 0 6px; border-radius: 9px; background: var(--level); color: var(--page); font-size: 11px; font-weight: 600; }
.keys { display: flex; flex-wrap: wrap; gap: 4px 12px; margin: 0; color: var(--quiet); font-size: 12px; }
kbd { padding: 0 4px; border: 1px solid var(--rule); border-radius: 4px; background: var(--page); }

main { margin-left: 290px; padding: 20px 24px 40vh; }
header { margin-bottom: 18px; overflow-wrap: anywhere; }
header p { margin: 8px 0; }
h1 { margin: 0; font-size: 21px; }
summary { cursor: pointer; }
.aside, small { color: var(--quiet); }
.passed, .created { --level: var(--good); }
.failed, .error, .deleted { --level: var(--bad); }
.partial, .skipped, .gap, .warning { --level: var(--caution); }
.moved { --level: var(--link); }
.status { margin-right: 6px; padding: 3px 10px; border-radius: 12px; background: var(--level); color: var(--page); font-weight: 600; }
.banner { padding: 8px 12px; border-radius: 6px; background: var(--noted); }
.notes { margin-top: 10px; }
.notes summary { color: var(--level); font-weight: 600; }
.notes ul { margin: 4px 0; padding-left: 18px; font-size: 13px; }

.file { margin-bottom: 14px; border: 1px solid var(--rule); border-radius: 6px; overflow: clip; }
.file summary { position: sticky; top: 0; z-index: 1; display: flex; align-items: center; gap: 10px; padding: 7px 12px; background: var(--panel); }
.file summary::before { content: "▸"; color: var(--quiet); }
.file[open] summary::before { content: "▾"; }
.path { font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
.tag { color: var(--level, var(--quiet)); font-size: 12px; }
.body { content-visibility: auto; }
.body .aside { margin: 8px 12px; }
.hunk { padding: 0 12px; border-block: 1px solid var(--rule); color: var(--quiet); font: 11px/18px var(--mono); }
.run { display: grid; grid-template-columns: minmax(0, 1fr); grid-auto-flow: dense; }
.line { display: flex; font: 12px/20px var(--mono); }
.line::before, .line::after { flex: none; order: -1; width: 46px; padding-right: 8px; color: var(--quiet); text-align: right; box-sizing: border-box; }
.line::before { content: attr(data-before); }
.line::after { content: attr(data-after); }
.line code { flex: 1; min-width: 0; padding-left: 2ch; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
.line code::before { float: left; margin-left: -2ch; }
.removed { background: var(--removed); }
.added { background: var(--added); }
.removed code::before { content: "−"; color: var(--bad); }
.added code::before { content: "+"; color: var(--good); }
[data-no-newline] code::after { content: " ⊘ no final newline"; color: var(--quiet); }
mark { border-radius: 2px; color: inherit; }
.removed mark { background: var(--removed-word); }
.added mark { background: var(--added-word); }
.twin { display: none; }
.note { grid-column: 1 / -1; margin: 0; padding: 6px 12px; border-left: 3px solid var(--level); background: var(--noted); font-size: 13px; overflow-wrap: anywhere; }
.note b { color: var(--level); }

[data-view="split"] .run { grid-template-columns: repeat(2, minmax(0, 1fr)); }
[data-view="split"] .change { background: var(--panel); }
[data-view="split"] .line { grid-column: 1; }
[data-view="split"] :is(.added, .twin) { display: flex; grid-column: 2; border-left: 1px solid var(--rule); }
[data-view="split"] :is(.added, .twin)::before, [data-view="split"] .line:not(.added, .twin)::after { display: none; }

@media (max-width: 760px) {
  nav { position: static; width: auto; max-height: 40vh; }
  main { margin: 0; padding: 12px; }
  .keys { display: none; }
}
`;
