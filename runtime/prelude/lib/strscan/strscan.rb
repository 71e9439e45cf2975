require "strscan"
