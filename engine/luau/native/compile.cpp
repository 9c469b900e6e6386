// Compiles a source file in which src/source/rewrite.rs has made its insertions.

#include <string>

#include "Luau/BytecodeBuilder.h"
#include "Luau/Compiler.h"
#include "Luau/Parser.h"

using namespace Luau;

// Gets the bytecode with line 0, or else a line and the cause of a syntax error.
using Receiver = void (*)(void* context, uint32_t line, const char* bytes, size_t length);

namespace
{
// Gives the two globals that were inserted names which no script can write, and so none can shadow.
struct Renamer : AstVisitor
{
    Allocator& allocator;
    AstNameTable& names;
    std::string each, anyNext;

    Renamer(Allocator& allocator, AstNameTable& names, const std::string& prefix)
        : allocator(allocator)
        , names(names)
        , each(prefix + "each")
        , anyNext(prefix + "anynext")
    {
    }

    bool visit(AstExprCall* call) override
    {
        auto global = call->func->as<AstExprGlobal>();
        if (global && each == global->name.value)
            global->name = names.getOrAdd("(each)");
        if (global && anyNext == global->name.value)
        {
            // It gets what `next` means here, which another file of the package may have replaced.
            global->name = names.getOrAdd("(anynext)");
            auto arguments = static_cast<AstExpr**>(allocator.allocate(2 * sizeof(AstExpr*)));
            arguments[0] = allocator.alloc<AstExprGlobal>(global->location, names.getOrAdd("next"));
            arguments[1] = call->args.data[0];
            call->args = {arguments, 2};
        }
        return true;
    }
};

CompileOptions options()
{
    // The `lerp`s fuse a multiply and an add in native code only. The raw accessors must know of entities.
    static const char* const disabled[] = {"math.lerp", "vector.lerp", "rawget", "rawset", nullptr};
    static const char* const changing[] = {"world", "camera", "kinds", "_G", nullptr};
    CompileOptions options;
    // Level 2 would inline, which blurs tracebacks and lets one closure capture two variables of one name.
    options.optimizationLevel = 1;
    options.debugLevel = 2;
    options.typeInfoLevel = 1;
    options.vectorCtor = "vec";
    options.disabledBuiltins = disabled;
    options.mutableGlobals = changing;
    return options;
}
} // namespace

// `prefix` is what the inserted names start with.
extern "C" void reprise_compile(const char* source, size_t length, const char* prefix, size_t prefixLength, Receiver receiver, void* context)
{
    auto refuse = [&](const Location& place, const std::string& cause) { receiver(context, place.begin.line + 1, cause.data(), cause.size()); };
    Allocator allocator;
    AstNameTable names(allocator);
    ParseResult parsed = Parser::parse(source, length, names, allocator);
    if (!parsed.errors.empty())
        return refuse(parsed.errors[0].getLocation(), parsed.errors[0].what());
    Renamer renamer(allocator, names, std::string(prefix, prefixLength));
    parsed.root->visit(&renamer);
    BytecodeBuilder builder;
    try
    {
        compileOrThrow(builder, parsed, names, options());
    }
    catch (CompileError& error)
    {
        return refuse(error.getLocation(), error.what());
    }
    receiver(context, 0, builder.getBytecode().data(), builder.getBytecode().size());
}
