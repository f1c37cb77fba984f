#!/bin/sh
# fetch_fonts.sh FOLDER: the open-licence fonts that the recipes draw with. Needs npm, apt-get and dpkg, but not root.
set -eu
out=$(realpath -m "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

npm_package() {
  tar xzf "$(npm pack --silent "$1")" --one-top-level
}

google() {
  for family; do npm_package "@expo-google-fonts/$family"; done
}

debian() {
  apt-get -qq download "$@"
  for package in *.deb; do dpkg -x "$package" debian && rm "$package"; done
}

keep() {
  folder=$out/$1
  shift
  mkdir -p "$folder"
  for name; do find . -type f -name "$name" -exec cp {} "$folder" \; ; done
}

google alex-brush allison allura caveat dancing-script gloria-hallelujah gochi-hand great-vibes hurricane \
  indie-flower itim kalam la-belle-aurore mali mansalva marck-script meow-script pacifico patrick-hand playpen-sans \
  reenie-beanie sacramento satisfy schoolbell shadows-into-light shantell-sans sriracha
npm_package @fontsource/playwrite-vn  # the joined hand that Vietnamese schools teach
debian fonts-breip fonts-bwht fonts-dkg-handwriting fonts-ecolier-court fonts-kristi fonts-rufscript
keep hand '*_400Regular.ttf' 'playwrite-vn-*-[123]00-normal.woff' 'PlaypenSans_200ExtraLight.ttf' 'Mali_300Light_Italic.ttf' \
  'ShantellSans_300Light_Italic.ttf' 'Breip.ttf' 'Because*.otf' 'dkg.ttf' 'Ecolier-court.ttf' 'Kristi.ttf' 'Rufscript*.ttf'
rm -rf ./*

# Copperplate capitals, as calligraphy classes teach them, and more joined hands.
google arizonia bad-script birthstone borel carattere charm charmonman corinthia ephesis fuzzy-bubbles grape-nuts \
  imperial-script italianno luxurious-script mea-culpa montecarlo ms-madi pinyon-script style-script
keep cursive '*_400Regular.ttf'
rm -rf ./*

# What offices and tills print in.
google carlito inconsolata open-sans roboto roboto-condensed roboto-mono source-code-pro stix-two-text vt323
debian fonts-freefont-ttf fonts-liberation2 fonts-noto-color-emoji
keep office '*_400Regular.ttf' '*_700Bold.ttf' '*_400Regular_Italic.ttf' 'FreeSerif*.ttf' 'LiberationS*.ttf'
keep ornaments NotoColorEmoji.ttf
rm -rf ./*

google anton barlow-condensed be-vietnam-pro eb-garamond josefin-sans libre-baskerville lobster montserrat \
  oswald overpass playfair-display quicksand roboto-slab
debian fonts-dejavu-core fonts-droid-fallback fonts-liberation2 fonts-noto-core fonts-ddc-uchen fonts-dzongkha fonts-monlam \
  fonts-sambhota-tsugring fonts-sambhota-yigchung fonts-tibetan-machine
keep print '*_400Regular.ttf' 'BeVietnamPro_700Bold.ttf' 'Oswald_700Bold.ttf' 'Montserrat_800ExtraBold.ttf' \
  'RobotoSlab_700Bold.ttf' 'PlayfairDisplay_700Bold_Italic.ttf' 'LiberationSerif-*.ttf' 'LiberationSans-*.ttf' \
  'LiberationMono-Regular.ttf' 'DejaVuSans.ttf' 'DejaVuSerif-Bold.ttf' 'NotoSerif-Regular.ttf'
keep tibetan 'NotoSerifTibetan-*.ttf' 'Monlam*.ttf' 'DDC*.ttf' 'Jomolhari*.ttf' 'TibetanMachineUni.ttf' '*[Ss]ambhota*.?tf'
keep foreign 'DejaVuSans.ttf' 'DroidSansFallbackFull.ttf' 'NotoSerifTibetan-Regular.ttf' 'NotoNaskhArabic-Regular.ttf' 'NotoSansDevanagari-Regular.ttf' \
  'NotoSansHebrew-Regular.ttf' 'NotoSansKhmer-Regular.ttf' 'NotoSerifThai-Regular.ttf'
