"""Reads the kernels in the PTX that nvcc embeds in an object file."""
import re
from dataclasses import dataclass, field


class Untranslatable(Exception):
    """PTX that the rehearsal cannot run. The message names it."""


@dataclass(frozen=True)
class Instruction:
    """One line such as `@!%p1 add.rn.f32 %f1, %f2, %f3;`."""

    mnemonic: str
    operands: tuple[str, ...]
    guard: str = ""  # a predicate register, with "!" before it if it is negated


@dataclass(frozen=True)
class Label:
    name: str


@dataclass
class Kernel:
    name: str
    parameters: list[str]
    register_types: dict[str, str] = field(default_factory=dict)
    body: list[Instruction | Label] = field(default_factory=list)


MODULE = re.compile(rb"\.version \d+\.\d+\s+\.target [^\0]*")
ENTRY = re.compile(r"\.entry (\w+)\((.*?)\)[^{]*\{(.*?)\n\}\s*(?=\n\.|\Z)", re.S)
WITHOUT_EFFECT = re.compile(r"//.*|^\s*\.(loc|pragma)\s.*", re.M)
STATEMENT = re.compile(r"[\s{}]*(?:([$\w]+):|([^;]+);)")
REGISTERS = re.compile(r"\.reg\s+\.(\w+)\s+(.*)", re.S)
INSTRUCTION = re.compile(r"(?:@(!?%?\w+)\s+)?([\w.:]+)\s*(.*)", re.S)
OPERAND = re.compile(r"\{[^}]*\}|[^,\s][^,]*")


def ptx_in(object_file: bytes) -> str:
    """The PTX for the last architecture that the object was compiled for."""
    modules: list[bytes] = MODULE.findall(object_file)
    if not modules:
        raise Untranslatable("it holds no plain PTX; compile it with --no-compress, "
                             "and for an architecture that is not only `-real`")
    return modules[-1].decode()


def declared_names(declaration: str) -> list[str]:
    """`%r<3>` declares %r0 to %r2, and `a, b` declares those two."""
    stem, numbered, count = declaration.strip().partition("<")
    if numbered:
        return [f"{stem}{number}" for number in range(int(count.rstrip(">")))]
    return [name.strip() for name in declaration.split(",")]


def parse_kernel(name: str, parameters: str, body: str) -> Kernel:
    kernel = Kernel(name, re.findall(r"\w+_param_\d+", parameters))
    for label, statement in STATEMENT.findall(body):
        if label:
            kernel.body.append(Label(label))
        elif registers := REGISTERS.fullmatch(statement):
            kernel.register_types.update(dict.fromkeys(declared_names(registers[2]), registers[1]))
        elif parts := INSTRUCTION.fullmatch(statement):
            operands = tuple(operand.strip() for operand in OPERAND.findall(parts[3]))
            kernel.body.append(Instruction(parts[2], operands, parts[1] or ""))
        else:
            raise Untranslatable(f"cannot read `{statement}` in {name}")
    return kernel


def parse_module(ptx: str) -> list[Kernel]:
    return [parse_kernel(*entry) for entry in ENTRY.findall(WITHOUT_EFFECT.sub("", ptx))]
