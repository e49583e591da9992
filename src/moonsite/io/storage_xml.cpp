#include "moonsite/io/storage_xml.h"

#include <expat.h>

#include <sstream>

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

struct OpenElement {
    YAML::Node children{YAML::NodeType::Map};
    std::string text{};
};

/// Outermost first. The first stands for the document.
using OpenElements = std::vector<OpenElement>;

/// A calibration's numbers lie three deep. Any that lie deeper than this are passed over.
constexpr std::size_t deepest_element = 8;

YAML::Node value_of(const OpenElement& element) {
    if (element.children.size() > 0) return element.children;
    YAML::Node words(YAML::NodeType::Sequence);
    std::istringstream stream(element.text);
    for (std::string word; stream >> word;) words.push_back(word);
    return words.size() == 1 ? words[0] : words;
}

void open_element(void* open, const XML_Char* /*name*/, const XML_Char** /*attributes*/) {
    static_cast<OpenElements*>(open)->emplace_back();
}

void add_element_text(void* open, const XML_Char* text, int length) {
    static_cast<OpenElements*>(open)->back().text.append(text, length);
}

void close_element(void* open, const XML_Char* name) {
    OpenElements& elements = *static_cast<OpenElements*>(open);
    if (elements.size() <= deepest_element)
        elements[elements.size() - 2].children.force_insert(std::string(name), value_of(elements.back()));
    elements.pop_back();
}

}  // namespace

YAML::Node parse_storage_xml(std::string_view text, const std::string& name) {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                              XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    OpenElements elements(1);
    XML_SetUserData(parser.get(), &elements);
    XML_SetElementHandler(parser.get(), open_element, close_element);
    XML_SetCharacterDataHandler(parser.get(), add_element_text);
    if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) != XML_STATUS_OK) {
        throw InputError("{}:{}: not valid XML: {}", name, XML_GetCurrentLineNumber(parser.get()),
                         XML_ErrorString(XML_GetErrorCode(parser.get())));
    }
    const YAML::Node storage = std::as_const(elements[0].children)["opencv_storage"];
    if (!storage) throw InputError("{} is XML, but not OpenCV's: it has no <opencv_storage>", name);
    return storage;
}

}  // namespace moonsite
