time = Time.new(2005, 1, 2, 15, 4, Rational(5123, 1000), "-03:30")
puts time.strftime("%F %T %z %:z %::z|%a %^A %b %#B|%-d %e %_m %5j|%I %l %p %P|%L %6N %s|%G-W%V-%u %U %W|%c|%10D|%% %Q")
