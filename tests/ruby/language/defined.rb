def probe = [defined?(yield), defined?(super)]
local = 1
p defined?(local), defined?(@unset), defined?(String::Missing), defined?(local.succ.succ), defined?(local = 2)
p defined?(raise.anything), $!, probe, probe {}
