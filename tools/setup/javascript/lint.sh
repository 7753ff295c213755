#!/bin/sh
# Usage: lint.sh FILE...
# Runs ESLint, and TypeScript on the files' JSDoc types. Both come from npm, since Debian's ESLint cannot parse the viewer.
set -eu
. tools/setup/common.sh

here=tools/setup/javascript
home=.deps/javascript

if ! cmp -s $here/package-lock.json $home/installed.json; then
    if [ "$SETUP" = no ]; then
        say "ESLint and TypeScript are not in $home. Run this again without SETUP=no to install them."
        exit 1
    fi
    say "Installing with npm, into $home: eslint typescript"
    mkdir -p $home
    cp $here/package.json $here/package-lock.json $home
    (cd $home && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
    cp $here/package-lock.json $home/installed.json
fi

# A configuration finds its imports only from beside them.
cp $here/eslint.config.mjs $home
$home/node_modules/.bin/eslint --config $home/eslint.config.mjs "$@"
$home/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module es2022 "$@"
