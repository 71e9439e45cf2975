# Methods that are hot before they first reach `eval` or `binding` under another name.
def by_name(name, reflects)
  unused = "sent #{reflects}"
  reflects ? send(name, "unused") : 0
end
20_000.times { by_name(nil, false) }
p by_name("ev" + "al", true)

def by_object(callable, text)
  unused = text + "!"
  callable.call(text)
end

def by_block(callable, text)
  unused = text + "?"
  [text].map(&callable)
end

def by_yield(text)
  unused = text + "."
  yield text
end

def by_alias(reflects)
  unused = [reflects]
  reflects ? here.local_variable_get(:unused) : 0
end

def warm(harmless)
  20_000.times do
    [harmless, harmless.to_proc].each { by_object(it, "a") }
    by_block(harmless, "a")
    by_yield("a", &harmless)
    by_alias(false)
  end
end

warm method(:String)
reader = method(:eval)
warm method(:String)
p by_object(reader, "unused"), by_object(reader.to_proc, "unused"), by_block(reader, "unused")
p by_yield("unused", &reader)
Kernel.alias_method :here, :binding
p by_alias(true)
