interface PageAssets {
  /** The origin that the styles and the font come from. */
  origin: string;
  styles: readonly string[];
  script: string;
  nonce: string;
}

/** The panel's document. It holds no text of the workspace, which arrives by message and is only ever set as text. */
export function panelPage({ origin, styles, script, nonce }: PageAssets): string {
  const attribute = (value: string): string => value.replace(/[&"<]/g, (char) => `&#${char.charCodeAt(0)};`);
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${origin}; font-src ${origin}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${attribute(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Jobtrail</title>
${styles.map((href) => `<link rel="stylesheet" href="${attribute(href)}">`).join('\n')}
</head>
<body><script nonce="${nonce}" src="${attribute(script)}"></script></body>
</html>`;
}
