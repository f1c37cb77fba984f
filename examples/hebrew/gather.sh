#!/bin/sh
# gather.sh FOLDER: open fonts from Debian and words from wordfreq, as FOLDER/fonts, FOLDER/unseen and FOLDER/text.txt.
set -eu
mkdir -p "$1/debs" "$1/fonts" "$1/unseen"
python "$(dirname "$0")/prose.py" > "$1/text.txt"
cd "$1/debs"
apt-get -qq download culmus fonts-dejavu-core fonts-freefont-ttf fonts-liberation2 fonts-noto-core fonts-sil-ezra
for package in *.deb; do dpkg -x "$package" .; done

cd usr/share/fonts/truetype
cp culmus/*.?tf dejavu/DejaVuSans.ttf dejavu/DejaVuSans-Bold.ttf ezra/*.ttf freefont/*.ttf liberation*/*.ttf \
  noto/NotoS*Hebrew-* "$OLDPWD/../fonts"
cd "$OLDPWD/../fonts"
rm Stam*  # a scribe's crowned letters are not print
mv David* FrankRuehl* Nachlieli* NotoSerifHebrew* ../unseen
