"""How C++ spells each type of element."""

SPELLINGS = {
    "f32": ("float",),
    "f64": ("double",),
    "f16": ("__half", "half"),
    "bf16": ("__nv_bfloat16", "nv_bfloat16"),
    "bool": ("bool",),
    "i8": ("int8_t", "char", "signed char"),
    "u8": ("uint8_t", "unsigned char"),
    "i16": ("short", "int16_t"),
    "u16": ("unsigned short", "uint16_t"),
    "i32": ("int", "int32_t"),
    "u32": ("unsigned", "unsigned int", "uint", "uint32_t"),
    "i64": ("int64_t", "long", "long long", "long int", "long long int"),
    "u64": ("uint64_t", "size_t", "unsigned long", "unsigned long long", "unsigned long long int"),
}
"""In C++. The first is taken, unless the function's parameter has another."""


def code_of(cpp_type: str) -> str | None:
    bare = cpp_type.removeprefix("std::")
    return next((code for code, spellings in SPELLINGS.items() if bare in spellings), None)
