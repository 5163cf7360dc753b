if exists("b:current_syntax") | finish | endif

syntax keyword trOperator and or not is has starts ends always overrides default either order upper lower capital ending lemma tag
syntax match trOperator /[+-]=/
syntax match trType /\<\u\w*/
syntax match trNumber /\<\d\+\>/
syntax match trKeyword /^\s*\%(words\|phrase\|profile\|disable\|match\|when\|unless\)\>\%(\s*=[^=]\)\@!/
syntax match trFunction /^\s*\%(match\>\)\@!\w\+\s\+\w\+\ze\s*->/
syntax match trString /"\%([^"\\]\|\\.\)*"/
syntax match trComment /#.*/
syntax region trExample matchgroup=Keyword start=/^\s*\%(yes\|no\|todo\)\s\%(\s*=[^=]\)\@!/ end=/$/ contains=trSpecial
syntax match trSpecial /\\\@<!\[.\{-}\\\@<!\]/ contained

for s:group in ["Operator", "Type", "Number", "Keyword", "Function", "String", "Comment", "Special"]
  execute "highlight default link tr" . s:group s:group
endfor

let b:current_syntax = "tr"
