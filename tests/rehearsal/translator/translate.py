"""Turns each kernel of an object file into a C++ function that runs one thread and counts its instructions.

Usage: translate.py OBJECT OUT.cpp
"""
import re
import sys
from pathlib import Path

import operations
from operations import CPP_TYPES
from ptx import Instruction, Kernel, Label, Untranslatable, parse_module, ptx_in

THREAD_INDICES = {"%tid.x": "thread", "%ctaid.x": "block"}
# ptxas folds these into the instructions that use their results.
FREE_OF_COST = ("mov", "cvta", "ld.param")


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", "ptx" + name)


def members(operand: str) -> list[str]:
    """The registers of a vector such as `{%f1, %f2}`, or the one operand."""
    return [member.strip() for member in operand.strip("{}").split(",")]


class KernelTranslator:
    """Each method that takes an instruction's parts returns C++ statements, or raises KeyError."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def read(self, operand: str, kind: str) -> str:
        if operand in self.kernel.parameters:
            return f"address_of(arguments[{self.kernel.parameters.index(operand)}])"
        if operand.startswith("0f"):
            bits = f"0x{operand[2:]}U"
        elif re.fullmatch(r"-?(0x[\da-fA-F]+|\d+)U?", operand):
            bits = operand.rstrip("U") + "ULL"
        elif operand in THREAD_INDICES:
            bits = THREAD_INDICES[operand]
        elif self.kernel.register_types[operand] == kind == "f32":
            return identifier(operand)
        elif self.kernel.register_types[operand] == "f32":
            bits = f"bits_of({identifier(operand)})"
        else:
            bits = identifier(operand)
        return f"float_of({bits})" if kind == "f32" else f"{CPP_TYPES[kind]}({bits})"

    def write(self, operand: str, kind: str, value: str) -> str:
        """A register that is wider than the value gets it extended by its sign, or by zeros."""
        if operand == "_":
            return ""
        value = f"{CPP_TYPES[kind]}({value})"
        if (self.kernel.register_types[operand] == "f32") != (kind == "f32"):
            value = f"bits_of({value})" if kind == "f32" else f"float_of({value})"
        return f"{identifier(operand)} = {value};"

    def pointer(self, space: str, operand: str, kind: str, count: int) -> str:
        base, _, offset = operand.strip("[]").partition("+")
        address = f"{self.read(base, 'u64')} + ({offset or 0})"
        if space == "param":
            return f"in_arguments<{CPP_TYPES[kind]}>({address})"
        if space not in operations.GLOBAL_SPACES:
            raise KeyError(space)
        return f"in_device<{CPP_TYPES[kind]}, {count}>(memory, {address})"

    def move_data(self, opcode: str, modifiers: list[str], kind: str, operands: tuple[str, ...]) -> str:
        space = ".".join(modifier for modifier in modifiers if modifier not in ("v2", "v4"))
        registers, address = operands if opcode == "ld" else operands[::-1]
        moves = [self.write(register, kind, f"at[{place}]") if opcode == "ld"
                 else f"at[{place}] = {self.read(register, kind)};"
                 for place, register in enumerate(members(registers))]
        return f"{{ auto* at = {self.pointer(space, address, kind, len(moves))}; {' '.join(moves)} }}"

    def add_atomically(self, modifiers: list[str], kind: str, operands: tuple[str, ...]) -> str:
        if ".".join(modifiers) not in operations.ATOMIC_ADDITIONS or kind == "f32":
            raise KeyError(kind)
        before, address, amount = operands
        return self.write(before, kind, f"__atomic_fetch_add({self.pointer('global', address, kind, 1)}, "
                                        f"{self.read(amount, kind)}, __ATOMIC_ACQ_REL)")

    def convert(self, modifiers: list[str], kind: str, operands: tuple[str, ...]) -> str:
        *rounding, result_kind = modifiers
        value = self.read(operands[1], kind)
        if kind == "f32":
            value = operations.FLOAT_ROUNDINGS[".".join(rounding)].format(value)
            if result_kind != "f32":
                value = f"clamped_integer<{CPP_TYPES[result_kind]}>({value})"
        elif rounding != (["rn"] if result_kind == "f32" else []):
            raise KeyError(rounding)
        return self.write(operands[0], result_kind, value)

    def pack_halves(self, operands: tuple[str, ...]) -> str:
        """`mov.b64` between one register and two of half its width, the low one first."""
        result, source = map(members, operands)
        if len(source) == 2:
            low, high = (self.read(half, "u32") for half in source)
            return self.write(result[0], "b64", f"std::uint64_t({high}) << 32 | {low}")
        whole = self.read(source[0], "b64")
        return self.write(result[0], "b32", whole) + self.write(result[1], "b32", f"{whole} >> 32")

    def compute(self, operation: str, kind: str, operands: tuple[str, ...]) -> str:
        result, *sources = operands
        if operation == "selp":
            yes, no = (self.read(source, kind) for source in sources[:2])
            return self.write(result, kind, f"{self.read(sources[2], 'pred')} ? {yes} : {no}")
        if operation in ("shl", "shr"):
            shift = "shifted_left" if operation == "shl" else "shifted_right"
            return self.write(result, kind, f"{shift}({self.read(sources[0], kind)}, {self.read(sources[1], 'u32')})")
        values = [self.read(source, kind) for source in sources]
        if operation == "mul.wide":
            wide = f"{kind[0]}{2 * int(kind[1:])}"
            return self.write(result, wide, f"{CPP_TYPES[wide]}({values[0]}) * {values[1]}")
        if operation.startswith("setp."):
            tests = operations.FLOAT_COMPARISONS if kind == "f32" else operations.INTEGER_COMPARISONS
            return self.write(result, "pred", tests[operation.removeprefix("setp.")].format(*values))
        table = {"f32": operations.ON_FLOATS, "pred": operations.ON_PREDICATES}.get(kind, operations.ON_INTEGERS)
        return self.write(result, kind, table[operation].format(*values))

    def effect(self, instruction: Instruction) -> str:
        mnemonic, operands = instruction.mnemonic, instruction.operands
        if mnemonic == "ret":
            return "return executed;"
        if mnemonic == "trap":
            return "trap();"
        if mnemonic in ("bra", "bra.uni"):
            return f"goto {identifier(operands[0])};"
        if mnemonic == "mov.b64" and "{" in "".join(operands):
            return self.pack_halves(operands)
        operation, _, kind = mnemonic.rpartition(".")
        opcode, *modifiers = operation.split(".")
        if opcode in ("ld", "st"):
            return self.move_data(opcode, modifiers, kind, operands)
        if opcode == "atom":
            return self.add_atomically(modifiers, kind, operands)
        if opcode == "cvt":
            return self.convert(modifiers, kind, operands)
        return self.compute(operation, kind, operands)

    def statement(self, instruction: Instruction) -> str:
        try:
            effect = self.effect(instruction)
        except KeyError:
            raise Untranslatable(f"the instruction `{instruction.mnemonic} {', '.join(instruction.operands)}` of "
                                 f"{self.kernel.name} is not known; add it to tests/rehearsal/translator") from None
        if not instruction.guard:
            return effect
        negation = "!" if instruction.guard.startswith("!") else ""
        return f"if ({negation}{identifier(instruction.guard.lstrip('!'))}) {{ {effect} }}"

    def body(self) -> list[str]:
        """Instructions are counted a stretch at a time, before each label and each jump."""
        lines = []
        uncounted = 0
        for step in self.kernel.body:
            if isinstance(step, Instruction) and not step.mnemonic.startswith(FREE_OF_COST):
                uncounted += 1
            if isinstance(step, Label) or step.mnemonic.startswith(("bra", "ret")):
                lines.append(f"executed += {uncounted};")
                uncounted = 0
            lines.append(f"{identifier(step.name)}:;" if isinstance(step, Label) else self.statement(step))
        return lines

    def function(self, name: str) -> str:
        body = self.body()
        return "\n  ".join([
            f"std::uint64_t {name}(void** arguments, std::uint32_t block, std::uint32_t thread) {{",
            "const DeviceMemory memory = device_memory;",
            "std::uint64_t executed = 0;",
            *(f"{CPP_TYPES[kind]} {identifier(register)};" for register, kind in self.kernel.register_types.items()
              if kind in CPP_TYPES),
            *body,
            "return executed;",
        ]) + "\n}\n"


def translate(ptx: str) -> str:
    parts = ['#include "tests/rehearsal/runtime/thread.hpp"\n', "namespace firn::rehearsal {\nnamespace {\n"]
    for number, kernel in enumerate(parse_module(ptx)):
        parts.append(KernelTranslator(kernel).function(f"kernel_{number}"))
        parts.append(f'const Enrolment enrolment_{number}("{kernel.name}", kernel_{number});\n')
    return "\n".join([*parts, "}\n}\n"])


def main(object_file: str, out: str) -> None:
    try:
        Path(out).write_text(translate(ptx_in(Path(object_file).read_bytes())))
    except Untranslatable as error:
        sys.exit(f"{object_file}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
