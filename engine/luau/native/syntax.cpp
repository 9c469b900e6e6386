// Walks a source file with Luau's own parser and reports the few things that src/source needs.
// Function literals are left in the order in which the compiler numbers them.

#include <string>
#include <vector>

#include "Luau/Ast.h"
#include "Luau/Parser.h"

using namespace Luau;

// These two match src/source/parse.rs.
enum class What : uint32_t
{
    Enter,
    Leave,
    Read,
    Write,
    Declare,
    DeclareAlias,
    Loop,
    Emptiness,
    Mention,
    Word,
    Global,
    SetGlobal,
    Member,
    Probe,
    LikelyVector,
    LikelyNumber,
};

struct Event
{
    What what;
    uint32_t start, end, mark, line;
    uintptr_t local;
    const char* text;
    size_t length;
};

using Listener = void (*)(void* context, const Event* event);

namespace
{
bool isGlobal(AstExpr* expr, const char* name)
{
    auto global = expr->as<AstExprGlobal>();
    return global && global->name == name;
}

// `a.b.c` as written, for labels.
std::string nameOf(AstExpr* expr)
{
    if (auto global = expr->as<AstExprGlobal>())
        return global->name.value;
    if (auto local = expr->as<AstExprLocal>())
        return local->local->name.value;
    if (auto text = expr->as<AstExprConstantString>())
        return std::string(text->value.data, std::min(text->value.size, size_t(60)));
    if (auto index = expr->as<AstExprIndexName>())
        return nameOf(index->expr) + "." + index->index.value;
    if (auto call = expr->as<AstExprCall>())
    {
        for (AstExpr* argument : call->args)
            if (argument->is<AstExprConstantString>())
                return nameOf(call->func) + " \"" + nameOf(argument) + "\"";
        return nameOf(call->func);
    }
    return "";
}

// `local sqrt = math.sqrt` and the like, which the compiler turns into fast calls as long as they are never assigned.
bool isAlias(AstExpr* expr)
{
    if (auto index = expr->as<AstExprIndexName>())
    {
        for (const char* library : {"math", "string", "table", "vector", "bit32", "buffer"})
            if (isGlobal(index->expr, library))
                return true;
        return false;
    }
    for (const char* function : {"vec", "type", "typeof", "assert", "select", "unpack", "setmetatable", "getmetatable"})
        if (isGlobal(expr, function))
            return true;
    return false;
}

enum class Guess
{
    Unknown,
    Number,
    Vector,
};

bool isPlace(AstExpr* expr)
{
    auto index = expr->as<AstExprIndexName>();
    return index && (index->index == "pos" || index->index == "vel" || index->index == "normal");
}

// What an expression most likely gives, by the engine's own names.
Guess guess(AstExpr* expr, int depth = 8)
{
    if (auto group = expr->as<AstExprGroup>())
        return guess(group->expr, depth);
    if (auto call = expr->as<AstExprCall>(); call && !call->self)
    {
        auto member = call->func->as<AstExprIndexName>();
        bool isVector = isGlobal(call->func, "vec") || (member && isGlobal(member->expr, "vector") && member->index == "normalize");
        return isVector ? Guess::Vector : Guess::Unknown;
    }
    if (auto binary = expr->as<AstExprBinary>(); binary && binary->op <= AstExprBinary::Div && depth > 0)
    {
        Guess left = guess(binary->left, depth - 1), right = guess(binary->right, depth - 1);
        bool isSum = binary->op <= AstExprBinary::Sub;
        if (isSum && (left == Guess::Number || right == Guess::Number))
            return Guess::Number;
        return left == Guess::Vector || right == Guess::Vector ? Guess::Vector : Guess::Unknown;
    }
    return isPlace(expr) ? Guess::Vector : expr->is<AstExprConstantNumber>() ? Guess::Number : Guess::Unknown;
}

struct Walk : AstVisitor
{
    std::vector<uint32_t> lineStarts{0};
    std::string label;
    Listener listener;
    void* context;

    uint32_t at(Position position)
    {
        return lineStarts[position.line] + position.column;
    }

    void say(What what, Location place, uint32_t mark, AstLocal* local, std::string_view text)
    {
        Event event{what, at(place.begin), at(place.end), mark, place.begin.line + 1, uintptr_t(local), text.data(), text.size()};
        listener(context, &event);
    }

    void under(const std::string& name, AstExpr* expr)
    {
        size_t outer = label.size();
        if (!name.empty() && outer < 200)
            label += (outer ? "." : "") + name;
        expr->visit(this);
        label.resize(outer);
    }

    void assign(AstExpr* target)
    {
        if (auto local = target->as<AstExprLocal>())
            say(What::Write, target->location, uint32_t(local->local->functionDepth), local->local, local->local->name.value);
        else if (auto global = target->as<AstExprGlobal>())
            say(What::SetGlobal, target->location, 0, nullptr, global->name.value);
        else
            target->visit(this);
    }

    void declare(AstLocal* local, AstExpr* value, AstStat* statement)
    {
        What what = local->isConst || (value && isAlias(value)) ? What::DeclareAlias : What::Declare;
        say(what, value ? value->location : Location(local->location.begin, 0), at(statement->location.end), local, local->name.value);
    }

    void mention(const std::string& receiver, AstExpr* expr)
    {
        if (auto text = expr->as<AstExprConstantString>())
            say(What::Mention, expr->location, 0, nullptr, receiver + " " + std::string(text->value.data, text->value.size));
    }

    void probe(AstExpr* expr)
    {
        if (expr->is<AstExprGlobal>() || expr->is<AstExprIndexName>())
            say(What::Probe, expr->location, 0, nullptr, nameOf(expr));
    }

    void condition(AstExpr* expr)
    {
        probe(expr);
        auto call = expr->as<AstExprCall>();
        if (call && call->args.size == 1 && isGlobal(call->func, "next"))
            say(What::Emptiness, call->location, 0, nullptr, "");
    }

    bool visit(AstExprFunction* node) override
    {
        AstLocal* self = node->self;
        for (AstLocal* argument : node->args)
            if (argument->name == "self")
                self = argument;
            else if (argument->name == "dt" && !argument->annotation)
                say(What::LikelyNumber, argument->location, 0, nullptr, "");
        Location text(node->argLocation ? node->argLocation->begin : node->location.begin, node->location.end);
        uint32_t body = at(node->body->body.size ? node->body->body.data[0]->location.begin : node->body->location.end);
        std::string outer;
        outer.swap(label);
        say(What::Enter, text, body, self, outer);
        node->body->visit(this);
        say(What::Leave, text, 0, nullptr, "");
        outer.swap(label);
        return false;
    }

    bool visit(AstStatTypeFunction*) override
    {
        return false;
    }

    bool visit(AstExprLocal* node) override
    {
        say(What::Read, node->location, uint32_t(node->local->functionDepth), node->local, node->local->name.value);
        return false;
    }

    bool visit(AstExprGlobal* node) override
    {
        say(What::Global, node->location, 0, nullptr, node->name.value);
        return false;
    }

    bool visit(AstExprIndexName* node) override
    {
        say(What::Word, node->location, 0, nullptr, node->index.value);
        if (node->expr->is<AstExprGlobal>())
            say(What::Member, node->location, 0, nullptr, nameOf(node));
        return true;
    }

    bool visit(AstExprConstantString* node) override
    {
        say(What::Word, node->location, 0, nullptr, {node->value.data, std::min(node->value.size, size_t(60))});
        return false;
    }

    bool visit(AstExprCall* node) override
    {
        auto member = node->func->as<AstExprIndexName>();
        if (node->args.size && node->self)
            mention(std::string(":") + member->index.value, node->args.data[0]);
        else if (node->args.size && (member ? member->expr : node->func)->is<AstExprGlobal>())
            mention(nameOf(node->func), node->args.data[0]);
        node->func->visit(this);
        for (AstExpr* argument : node->args)
            under(argument->is<AstExprFunction>() || argument->is<AstExprTable>() ? nameOf(node) : "", argument);
        return false;
    }

    bool visit(AstExprTable* node) override
    {
        for (const AstExprTable::Item& item : node->items)
        {
            if (item.kind == AstExprTable::Item::Kind::General)
                item.key->visit(this);
            else if (item.key && nameOf(item.key) == "sprite")
                mention("sprite", item.value);
            under(item.key ? nameOf(item.key) : "", item.value);
        }
        return false;
    }

    bool visit(AstStatLocal* node) override
    {
        for (size_t i = 0; i < node->values.size; i++)
            under(i < node->vars.size ? node->vars.data[i]->name.value : "", node->values.data[i]);
        for (size_t i = 0; i < node->vars.size; i++)
            declare(node->vars.data[i], i < node->values.size ? node->values.data[i] : nullptr, node);
        return false;
    }

    bool visit(AstStatLocalFunction* node) override
    {
        under(node->name->name.value, node->func);
        declare(node->name, nullptr, node);
        return false;
    }

    bool visit(AstStatFunction* node) override
    {
        assign(node->name);
        under(nameOf(node->name), node->func);
        return false;
    }

    bool visit(AstStatAssign* node) override
    {
        for (AstExpr* target : node->vars)
            assign(target);
        for (size_t i = 0; i < node->values.size; i++)
            under(i < node->vars.size ? nameOf(node->vars.data[i]) : "", node->values.data[i]);
        return false;
    }

    bool visit(AstStatCompoundAssign* node) override
    {
        if (node->var->is<AstExprLocal>())
            assign(node->var);
        return true;
    }

    bool visit(AstStatForIn* node) override
    {
        auto call = node->values.size == 1 ? node->values.data[0]->as<AstExprCall>() : nullptr;
        if (!call || !isGlobal(call->func, "ipairs"))
            say(What::Loop, Location(node->values.data[0]->location, node->values.data[node->values.size - 1]->location), 0, nullptr, "");
        return true;
    }

    bool visit(AstExprBinary* node) override
    {
        if ((node->op == AstExprBinary::CompareEq || node->op == AstExprBinary::CompareNe) && node->right->is<AstExprConstantNil>())
            condition(node->left);
        if (node->op == AstExprBinary::And || node->op == AstExprBinary::Or)
            probe(node->left);
        // In `loadstring or load`, either may be missing.
        if (node->op == AstExprBinary::Or && node->left->is<AstExprGlobal>())
            probe(node->right);
        if (guess(node) == Guess::Vector)
            for (AstExpr* operand : {node->left, node->right})
                if (isPlace(operand) || (node->op <= AstExprBinary::Sub && (operand->is<AstExprLocal>() || operand->is<AstExprIndexName>())))
                    say(What::LikelyVector, operand->location, 0, nullptr, "");
        return true;
    }

    bool visit(AstExprUnary* node) override
    {
        if (node->op == AstExprUnary::Op::Not)
            condition(node->expr);
        return true;
    }

    bool visit(AstStatIf* node) override
    {
        condition(node->condition);
        return true;
    }

    bool visit(AstStatWhile* node) override
    {
        condition(node->condition);
        return true;
    }
};
} // namespace

// Reports nothing if the source has a syntax error.
extern "C" void reprise_walk_syntax(const char* source, size_t length, Listener listener, void* context)
{
    Allocator allocator;
    AstNameTable names(allocator);
    ParseResult parsed = Parser::parse(source, length, names, allocator);
    if (!parsed.errors.empty())
        return;
    Walk walk;
    walk.listener = listener;
    walk.context = context;
    for (size_t i = 0; i < length; i++)
        if (source[i] == '\n')
            walk.lineStarts.push_back(uint32_t(i + 1));
    parsed.root->visit(&walk);
}
