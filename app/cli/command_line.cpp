#include "command_line.h"

#include <QCommandLineParser>
#include <QCoreApplication>

#include <array>
#include <limits>

namespace loopscope {

namespace {

using Command = CommandLine::Command;

struct Words {
    Q_DECLARE_TR_FUNCTIONS(CommandLine)
};

struct Syntax {
    const char *word;
    Command command;
    int fewest;
    int most;
    const char *takes;
    const char *options;
};

constexpr std::array syntaxes{
    Syntax{"", Command::Window, 0, 0, "", "mode news-url trace"},
    Syntax{"run", Command::Run, 1, 2,
           QT_TRANSLATE_NOOP("CommandLine", "a task, and at most one path or URL"),
           "mode output cancel-after trace json"},
    Syntax{"script", Command::Script, 1, 1, QT_TRANSLATE_NOOP("CommandLine", "one script file"),
           "time-limit trace json"},
    Syntax{"lesson", Command::Lesson, 0, 1,
           QT_TRANSLATE_NOOP("CommandLine", "at most one name or file"),
           "guess time-limit trace json"},
    Syntax{"open", Command::Open, 1, 2,
           QT_TRANSLATE_NOOP("CommandLine", "a trace, two traces, a script or a lesson"), ""},
    Syntax{"report", Command::Report, 1, 2,
           QT_TRANSLATE_NOOP("CommandLine", "one trace file, or two"), "json"},
    Syntax{"watch", Command::Watch, 1, std::numeric_limits<int>::max(),
           QT_TRANSLATE_NOOP("CommandLine", "a program, after --"),
           "headless max-stall max-startup kill-stalled allow ignore-starved trace json"},
};

std::optional<Mode> readMode(const QCommandLineParser &parser)
{
    if (!parser.isSet("mode"))
        return std::nullopt;
    for (const Mode mode : {Mode::Sync, Mode::Worker, Mode::NonBlocking}) {
        if (parser.value("mode") == modeName(mode))
            return mode;
    }
    throw UsageError(Words::tr("--mode takes sync, worker or nonblocking."));
}

std::optional<Duration> readMilliseconds(const QCommandLineParser &parser, const QString &option)
{
    if (!parser.isSet(option))
        return std::nullopt;
    bool isNumber = false;
    const int value = parser.value(option).toInt(&isNumber);
    if (!isNumber || value < 0)
        throw UsageError(Words::tr("--%1 takes a whole number of milliseconds.").arg(option));
    return std::chrono::milliseconds(value);
}

std::vector<CommandLine::Allowance> readAllowances(const QCommandLineParser &parser)
{
    std::vector<CommandLine::Allowance> allowances;
    for (const QString &value : parser.values("allow")) {
        const qsizetype equals = value.lastIndexOf(u'='); // TEXT may be `operator=`
        bool isNumber = false;
        const int limit = value.mid(equals + 1).toInt(&isNumber);
        if (equals < 1 || !isNumber || limit < 0)
            throw UsageError(Words::tr("--allow takes TEXT=MS, such as Ledger::save=800."));
        allowances.push_back({value.left(equals), std::chrono::milliseconds(limit)});
    }
    if (!allowances.empty() && !parser.isSet("max-stall"))
        throw UsageError(Words::tr("--allow makes exceptions to --max-stall, which is missing."));
    return allowances;
}

QString readText(const QCommandLineParser &parser, const QString &option)
{
    if (parser.isSet(option) && parser.value(option).isEmpty())
        throw UsageError(Words::tr("--%1 cannot be empty.").arg(option));
    return parser.value(option);
}

const Syntax &checkSyntax(const QCommandLineParser &parser)
{
    // The word is not quoted back, since it may be a URL with a password in it.
    const QStringList words = parser.positionalArguments();
    const auto *syntax = std::ranges::find(syntaxes, words.value(0),
                                           [](const Syntax &entry) { return QString(entry.word); });
    if (syntax == syntaxes.end() || (syntax->command == Command::Window && !words.isEmpty()))
        throw UsageError(Words::tr(
            "Unknown command. The commands are run, script, lesson, open, report and watch."));
    const QString name =
        words.isEmpty() ? Words::tr("The window") : "\"loopscope " + words.first() + u'"';
    if (const qsizetype count = words.size() - 1;
        !words.isEmpty() && (count < syntax->fewest || count > syntax->most))
        throw UsageError(Words::tr("%1 takes %2.").arg(name, Words::tr(syntax->takes)));
    for (const QString &option : parser.optionNames()) {
        if (!QString(syntax->options).split(u' ').contains(option))
            throw UsageError(Words::tr("%1 has no option --%2.").arg(name, option));
    }
    return *syntax;
}

} // namespace

CommandLine CommandLine::parse(const QStringList &words)
{
    QCommandLineParser parser;
    parser.addOptions({QCommandLineOption(QStringList{"h", "help"}),
                       QCommandLineOption(QStringList{"v", "version"}), QCommandLineOption("json"),
                       QCommandLineOption("headless"), QCommandLineOption("ignore-starved")});
    for (const char *name : {"mode", "news-url", "output", "cancel-after", "time-limit", "guess",
                             "trace", "max-stall", "max-startup", "kill-stalled", "allow"})
        parser.addOption({name, {}, "value"});
    if (!parser.parse(words))
        throw UsageError(parser.errorText());

    CommandLine line;
    if (parser.isSet("help") || parser.isSet("version")) {
        line.command = parser.isSet("help") ? Command::Help : Command::Version;
        return line;
    }
    line.command = checkSyntax(parser).command;
    line.arguments = parser.positionalArguments().mid(1);
    line.mode = readMode(parser);
    line.cancelAfter = readMilliseconds(parser, "cancel-after");
    line.maxStall = readMilliseconds(parser, "max-stall");
    line.maxStartup = readMilliseconds(parser, "max-startup");
    line.killStalled = readMilliseconds(parser, "kill-stalled");
    line.allowances = readAllowances(parser);
    line.ignoreStarved = parser.isSet("ignore-starved");
    line.timeLimit = readMilliseconds(parser, "time-limit");
    line.guess = readText(parser, "guess");
    line.newsUrl = readText(parser, "news-url");
    line.output = readText(parser, "output");
    line.trace = readText(parser, "trace");
    line.json = parser.isSet("json");
    line.headless = parser.isSet("headless");
    return line;
}

QString CommandLine::helpText()
{
    return Words::tr(R"(Loopscope shows a UI event loop at work.

Usage:
  loopscope [--mode MODE] [--news-url URL] [--trace FILE]
      Open the window.
  loopscope run hello|file|news|download [PATH|URL]
            [--mode MODE] [--output PATH] [--cancel-after MS] [--trace FILE] [--json]
      Run one task, with no display. Without a path or URL it uses the built-in demo.
  loopscope script FILE [--time-limit MS] [--trace FILE] [--json]
      Run a JavaScript file on the loop, with no display.
  loopscope lesson [NAME|FILE] [--guess N] [--time-limit MS] [--trace FILE] [--json]
      List the lessons, or run one with no display.
  loopscope open FILE [AFTER]
      Open the window on a saved trace, a comparison of two, or a script or lesson (.js).
  loopscope report TRACE [AFTER] [--json]
      Print what a saved trace holds, or what changed between two, with no display.
  loopscope watch [--headless] [--max-stall MS] [--max-startup MS] [--kill-stalled MS]
                  [--allow TEXT=MS]... [--ignore-starved] [--trace FILE] [--json]
                  -- PROGRAM [ARGS...]
      Start a Qt or GTK program, or a launcher of some, and find its freezes, down to the line.

Options:
  --mode MODE        sync (on the UI thread), worker (the default) or nonblocking
  --news-url URL     the feed that the News button fetches
  --output PATH      the file or folder for a download (default: this folder)
  --cancel-after MS  cancel the task after that many milliseconds
  --time-limit MS    stop a script, or each run of a lesson, after that long (default: 15000)
  --guess N          your answer to the lesson's question, which a trace keeps
  --trace FILE       save a trace at the end, for "loopscope open" or Perfetto
  --json             print one JSON object, on failure too
  --headless         open no window, and report when the program ends
  --max-stall MS     exit with 1 if any stall was longer, or any time was not watched
  --allow TEXT=MS    let a stall whose culprit or main stack contains TEXT last that long
  --ignore-starved   do not count time spent waiting for a core against these limits
  --max-startup MS   exit with 1 if a program took longer to reach its event loop
  --kill-stalled MS  kill a program whose stall gets this long, report, and exit with 1
  -h, --help         show this text
  -v, --version      show the version

In place of a URL:
  demo:slow, demo:stalling, demo:failing   the demo server's presets
  demo:500ms                               the demo, taking that long
  times-rss[:SECTION]                      New York Times RSS
  times[:SECTION]                          New York Times Top Stories; needs NYT_API_KEY

Exit status: 0 success, 1 failure, 2 wrong usage, 130 cancelled. If its limits are met,
watch passes on the status of the program.)");
}

} // namespace loopscope
