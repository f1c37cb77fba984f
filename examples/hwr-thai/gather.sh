#!/bin/sh
# gather.sh FOLDER: open fonts and a word list from Debian, as FOLDER/fonts, FOLDER/unseen and FOLDER/text.txt.
set -eu
mkdir -p "$1/debs" "$1/fonts" "$1/unseen"
cd "$1/debs"
for family in garuda kinnari laksaman loma mono norasi purisa sawasdee typewriter typist typo umpush waree; do
  apt-get -qq download "fonts-tlwg-$family-ttf"
done
apt-get -qq download fonts-arundina fonts-noto-core hunspell-th
for package in *.deb; do dpkg -x "$package" .; done

cp usr/share/fonts/truetype/tlwg/*.ttf usr/share/fonts/truetype/arundina/*.ttf usr/share/fonts/truetype/noto/*Thai-* ../fonts
mv ../fonts/Kinnari* ../fonts/Laksaman* ../fonts/Waree* ../fonts/NotoSerifThai* ../unseen

# Thai puts spaces between phrases, not words: shuffle the words, and join them in fours.
words=usr/share/hunspell/th_TH.dic
tail -n +2 $words | shuf --random-source=$words | paste -d '\0' - - - - > ../text.txt
