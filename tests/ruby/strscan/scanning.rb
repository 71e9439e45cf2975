require "strscan"

scanner = StringScanner.new("né = 0x1f; rest")
p scanner.scan(/\d/), scanner.scan(/(?<name>[[:alpha:]]+)/), scanner[:name], scanner.pos, scanner.charpos
p scanner.skip(/\A\s*=\s*/), scanner.scan_integer(base: 16), scanner
p scanner.scan_until("r"), scanner.pre_match, scanner.unscan.getch, scanner.rest

anchored = StringScanner.new("ab", fixed_anchor: true)
p anchored.getch, anchored.check(/\Ab/), anchored.check(/(?<=a)b/)
