#include "xml_reader.h"

#include "app/system/failure.h"
#include "feed_builder.h"
#include "html_text.h"

#include <QScopeGuard>

#include <libxml/entities.h>
#include <libxml/parser.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>

namespace loopscope {

namespace {

constexpr int maxDepth = 256;
// libxml2 compares each attribute or namespace with all the others, and its table of names slows
// down as it fills.
constexpr int maxAttributes = 256;
constexpr int maxNames = 50'000;
constexpr qsizetype maxDoctypeBytes = 50'000; // the same goes for choices in a declaration
constexpr qsizetype maxEntityBytes = 1'000'000;
constexpr qsizetype bytesPerReference = 10; // so that empty entities are not free
constexpr int slotsPerAttribute = 5;        // name, prefix, namespace, and the value's two ends

const char *asChars(const xmlChar *text)
{
    return text ? reinterpret_cast<const char *>(text) : "";
}

const xmlChar *asXml(const char *text)
{
    return reinterpret_cast<const xmlChar *>(text);
}

class XmlReader {
    Q_DECLARE_TR_FUNCTIONS(XmlReader)

public:
    XmlReader(QByteArrayView xml, XmlHandler &handler, std::stop_token stop)
        : m_unread(xml), m_handler(handler), m_stop(std::move(stop))
    {
        xmlCreateIntSubset(m_entities.get(), asXml("feed"), nullptr, nullptr);
        m_nothing = xmlAddDocEntity(m_entities.get(), asXml("nothing"),
                                    XML_INTERNAL_PARAMETER_ENTITY, nullptr, nullptr, asXml(" "));
    }

    void read(bool isUtf8)
    {
        // Errors of encoding come without their parser, so the handler is this thread's.
        xmlSetStructuredErrorFunc(this, [](void *self, auto *error) {
            guarded(self, [&](XmlReader &reader) { reader.noteError(*error); });
        });
        const auto restore = qScopeGuard([] { xmlSetStructuredErrorFunc(nullptr, nullptr); });

        xmlSAXHandler calls = callbacks();
        m_parser.reset(
            xmlCreateIOParserCtxt(&calls, this, &onInput, nullptr, this, XML_CHAR_ENCODING_NONE));
        if (!m_parser)
            throw std::bad_alloc();
        // HUGE lifts libxml2's limits, which differ by version, in favour of ours.
        xmlCtxtUseOptions(m_parser.get(),
                          XML_PARSE_NONET | XML_PARSE_HUGE | (isUtf8 ? XML_PARSE_IGNORE_ENC : 0));
        m_parser->replaceEntities = 1; // as an option, it would give an entity's text twice
        xmlParseDocument(m_parser.get());
        if (m_error)
            std::rethrow_exception(m_error);
        if (!m_rootEnded)
            throw Failure(tr("The feed is cut off: its XML ends early."));
    }

private:
    // Nothing may be thrown through libxml2. Once we are done, it gets no more input.
    static void guarded(void *self, const auto &action)
    {
        auto &reader = *static_cast<XmlReader *>(self);
        try {
            if (!reader.m_error && !reader.m_rootEnded)
                action(reader);
        } catch (...) {
            reader.m_error = std::current_exception();
        }
    }

    // With no callbacks for external entities or subsets, none is ever loaded.
    static xmlSAXHandler callbacks()
    {
        xmlSAXHandler calls{};
        calls.initialized = XML_SAX2_MAGIC;
        calls.startElementNs = [](void *self, const xmlChar *name, const xmlChar *prefix,
                                  const xmlChar *space, int, const xmlChar **, int count, int,
                                  const xmlChar **attributes) {
            guarded(self, [&](XmlReader &reader) {
                reader.open(asChars(space ? space : prefix), asChars(name), attributes, count);
            });
        };
        calls.endElementNs = [](void *self, const xmlChar *, const xmlChar *, const xmlChar *) {
            guarded(self, [](XmlReader &reader) {
                reader.m_handler.close();
                reader.m_rootEnded = --reader.m_depth == 0;
            });
        };
        calls.characters = [](void *self, const xmlChar *text, int size) {
            guarded(self, [&](XmlReader &reader) {
                reader.m_handler.text({asChars(text), static_cast<std::size_t>(size)});
            });
        };
        calls.ignorableWhitespace = calls.characters;
        calls.cdataBlock = calls.characters;
        calls.entityDecl = [](void *self, const xmlChar *name, int type, const xmlChar *,
                              const xmlChar *, xmlChar *content) {
            guarded(self, [&](XmlReader &reader) {
                if (type == XML_INTERNAL_GENERAL_ENTITY)
                    reader.declare(name, content);
            });
        };
        calls.getEntity = [](void *self, const xmlChar *name) {
            xmlEntity *entity = nullptr;
            guarded(self, [&](XmlReader &reader) { entity = reader.findEntity(name); });
            return entity;
        };
        // Old feeds fetch HTML's entities through one of these. We know them already.
        calls.getParameterEntity = [](void *self, const xmlChar * /*name*/) {
            return static_cast<XmlReader *>(self)->m_nothing;
        };
        calls.attributeDecl = [](void *self, const xmlChar *, const xmlChar *, int, int,
                                 const xmlChar *byDefault, xmlEnumeration *choices) {
            xmlFreeEnumeration(choices);
            guarded(self, [&](XmlReader &) {
                if (byDefault) // each would be added to every such element
                    throw Failure(tr("The feed's DOCTYPE gives attributes default values, which "
                                     "is not supported."));
            });
        };
        return calls;
    }

    // Called for every few kilobytes, even in the middle of a tag.
    static int onInput(void *self, char *buffer, int room)
    {
        qsizetype size = 0;
        guarded(self, [&](XmlReader &reader) {
            requireNotStopped(reader.m_stop);
            // The parser's list of attributes has room for up to twice as many as it holds.
            reader.requireWithinLimits(reader.m_parser->maxatts / slotsPerAttribute / 4);
            size = std::min<qsizetype>(room, reader.m_unread.size());
            reader.m_doctypeBytes += reader.m_parser->inSubset != 0 ? size : 0;
            std::copy_n(reader.m_unread.data(), size, buffer);
            reader.m_unread = reader.m_unread.sliced(size);
        });
        return static_cast<int>(size);
    }

    void requireWithinLimits(int attributes) const
    {
        if (m_depth > maxDepth)
            throw Failure(
                tr("The feed's XML is nested deeper than the limit of %1 levels.").arg(maxDepth));
        if (attributes > maxAttributes || m_parser->nsNr > 2 * maxAttributes)
            throw Failure(tr("An element of the feed has more attributes or namespaces than the "
                             "limit of %1.")
                              .arg(maxAttributes));
        if (m_doctypeBytes > maxDoctypeBytes)
            throw Failure(tr("The feed's DOCTYPE is longer than the limit of %1 kB.")
                              .arg(maxDoctypeBytes / 1000));
        if (xmlDictSize(m_parser->dict) > maxNames)
            throw Failure(
                tr("The feed's XML has more different names than the limit of %1.").arg(maxNames));
    }

    void open(const char *space, const char *name, const xmlChar **attributes, int count)
    {
        ++m_depth;
        requireWithinLimits(count);
        XmlTag tag{space, name, {}};
        for (int index = 0; index < count; ++index, attributes += slotsPerAttribute)
            tag.attributes.append({asChars(attributes[1]),
                                   asChars(attributes[0]),
                                   {asChars(attributes[3]), asChars(attributes[4])}});
        m_handler.open(tag);
    }

    xmlEntity *declare(const xmlChar *name, const xmlChar *content)
    {
        // The first declaration counts.
        xmlEntity *known = xmlGetDocEntity(m_entities.get(), name);
        return known ? known
                     : xmlAddDocEntity(m_entities.get(), name, XML_INTERNAL_GENERAL_ENTITY, nullptr,
                                       nullptr, content);
    }

    xmlEntity *findEntity(const xmlChar *name)
    {
        if (xmlEntity *declared = xmlGetDocEntity(m_entities.get(), name)) {
            m_entityBytes += declared->length + bytesPerReference;
            if (m_entityBytes > maxEntityBytes)
                throw Failure(tr("The feed's entities expand to more than the limit of %1 MB.")
                                  .arg(maxEntityBytes / 1'000'000));
            return declared;
        }
        // Feeds use HTML's entities without declaring them. An unknown one stays as it is written.
        m_characterText = htmlEntity(asChars(name)).toUtf8();
        if (m_characterText.isEmpty())
            m_characterText = '&' + QByteArray(asChars(name)) + ';';
        // A predefined entity is passed on as text, unparsed, but in an attribute only as one byte.
        if (m_parser->instate == XML_PARSER_ATTRIBUTE_VALUE)
            return declare(name, asXml(m_characterText.replace('&', "&amp;").constData()));
        m_character.type = XML_ENTITY_DECL;
        m_character.etype = XML_INTERNAL_PREDEFINED_ENTITY;
        m_character.name = name;
        m_character.content = reinterpret_cast<xmlChar *>(m_characterText.data());
        return &m_character;
    }

    void noteError(const xmlError &error) const
    {
        if (error.level != XML_ERR_FATAL)
            return; // an undeclared prefix, say, which spoils no text
        const xmlParserInput *input = m_parser->input;
        const int line = input ? input->line : error.line;
        const bool isOfEncoding = error.domain == XML_FROM_I18N || error.domain == XML_FROM_IO;
        if (!isOfEncoding && m_unread.isEmpty() && input &&
            std::find(std::min(input->cur, input->end), input->end, '>') == input->end &&
            error.code != XML_ERR_TAG_NAME_MISMATCH)
            throw Failure(tr("The feed is cut off: its XML ends early, at line %1.").arg(line));
        const QString cause = QString::fromUtf8(error.message).simplified();
        throw Failure(
            isOfEncoding
                ? tr("The feed is broken XML: it is not in the encoding that it names.")
                : tr("The feed is broken XML, at line %1: %2").arg(QString::number(line), cause));
    }

    QByteArrayView m_unread;
    XmlHandler &m_handler;
    const std::stop_token m_stop;
    // A document that holds nothing but the declared entities.
    const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> m_entities{xmlNewDoc(nullptr),
                                                                    &xmlFreeDoc};
    std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt *)> m_parser{
        nullptr, [](xmlParserCtxt *parser) {
            xmlFreeDoc(parser->myDoc); // its own copy of the entities
            xmlFreeParserCtxt(parser);
        }};
    xmlEntity *m_nothing = nullptr;
    xmlEntity m_character{}; // NOLINT(bugprone-invalid-enum-default-initialization): C's struct
    QByteArray m_characterText;
    qsizetype m_entityBytes = 0;
    qsizetype m_doctypeBytes = 0;
    int m_depth = 0;
    bool m_rootEnded = false;
    std::exception_ptr m_error;
};

} // namespace

QString XmlTag::attribute(std::string_view wanted, std::string_view prefix) const
{
    for (const Attribute &candidate : attributes) {
        if (candidate.name == wanted && candidate.prefix == prefix)
            return QString::fromUtf8(QByteArrayView(candidate.value)).trimmed();
    }
    return {};
}

void readXml(const QByteArray &xml, bool isUtf8, XmlHandler &handler, const std::stop_token &stop)
{
    static std::once_flag ready;
    std::call_once(ready, &xmlInitParser);
    XmlReader(xml, handler, stop).read(isUtf8);
}

} // namespace loopscope
