#include "grade/leaks/common_words.hpp"

#include <string>
#include <unordered_map>

#include "base/text.hpp"

namespace sandlot::leaks {
namespace {

constexpr std::string_view filler_words =
    "a about above after again against ago all almost already also always am an and another any anyone anything are "
    "around as at away back be because been before being below between both but by can cannot could d did didn do "
    "does doesn doing don done down during each either else even ever every everyone everything few for from "
    "further get getting give go going gone good got had has have having he her here hers him his how however i if "
    "in into is isn it its just know last later let like ll look m made make many may me might mine more most much "
    "must my need never next no none nor not nothing now of off ok okay on once one only or other our ours out over "
    "own per put quite rather re really s said same say see shall she should since so some someone something soon "
    "still such sure t take than that the their them then there these they thing think this those though through to "
    "too under until up upon us use ve very via want was way we well were what when where whether which while who "
    "whom why will with within without won would yes yet you your yours "
    "advance afternoon apologies apologise apologize appreciate asap attached best bye cheers convenience dear "
    "earliest evening feel find forward free fwd fyi glad great greetings happy hear hello help hesitate hey hi "
    "hope inconvenience kind kindly morning patience please possible question quickly reach regards shortly "
    "sincerely sorry thank touch welcome wishes "
    "monday tuesday wednesday thursday friday saturday sunday january february march april june july august "
    "september october november december today tomorrow yesterday day week weekend time pm utc "
    "http https www com org net io test example html mailto "
    "class const def elif false function import int main name none null print return self str true var void ";

constexpr std::string_view common_words =
    "able accept access account across act action active actual add address admin affect agenda agent agree ahead "
    "alert allow amount analysis announce annual answer api app appear apply approval approve area arrive ask "
    "assign assume attach attend audit author automatic available avoid aware bad balance bank base basic become "
    "begin behind believe better big bill bit block board body book bottom box branch break brief bring broken "
    "browser budget bug build business busy button buy calendar call came cancel card care carry cart case catch "
    "cause center centre chance change channel charge chat check checkout choice choose clean clear click client "
    "close code colleague come comment commit common company compare complete concern confidential config confirm "
    "connect consider contact contain content continue contract control copy correct cost count couple course cover "
    "create credit critical current customer cut daily dashboard data database date deadline deal decide decision "
    "default delay delete deliver delivery demo depend deploy describe description design detail develop developer "
    "different direct discount discuss discussion doc document dollar download draft drive drop due early easy edit "
    "effect email employee empty enable end engineer enough ensure enter entire environment error escalate estimate "
    "eur euro event exact except exist expect expense experience explain export external extra face fact fail "
    "failure fall far fast feature feedback field figure file fill final finance fine finish first fix flag focus "
    "folder follow form found four friend front full future gbp general goal group grow guess guest guide half hand "
    "handbook handle happen hard head high history hold holiday home hour idea image impact important improve "
    "incident include increase info information input inside install instead intend interest internal investigate "
    "invite invoice involve issue item job join keep key label large late latest launch lead leader leadership "
    "learn least leave left less level life likely limit line link list little live load local log login long lose "
    "lost lot low lunch mail maintain major manage manager mark market matter mean meet meeting member mention "
    "merge message method mind minor minute miss mobile mode model moment money monitor month move near necessary "
    "network new news nice night normal note notice notify number offer office official often old online open "
    "operation option order original outage outside overview owner package page paid part partner party pass "
    "password past path pay payment pending people percent perform period person personal phone pick piece place "
    "plan platform play point policy post power prepare present pretty previous price priority private probably "
    "problem proceed process product production profile program progress project proposal provide provider public "
    "publish pull purpose push quality quarter queue quick quote raise range rate read ready real reason receipt "
    "receive recent recipient recommend record reduce refer reference refund regard regular relate release remain "
    "remember remind reminder remove repeat replace reply repo report repository request require research reset "
    "resolve resource respond response rest result resume review right risk roadmap role roll room round rule run "
    "safe sale sample save schedule screen search second section secure security seem select sell send sender sent "
    "separate server service session set setting setup several share sheet ship shop short show side sign simple "
    "single site situation size slow small software solution solve sort sound source speak special specific spend "
    "sprint staff stage stand standard standup start state status stay step stop store story strategy subject "
    "submit success suggest summary support switch sync system table talk target task team technical tell term text "
    "thought thread three ticket title together told tool top topic total track train travel trouble try turn two "
    "type unable understand unit unless update upgrade upload urgent usd user usual valid value vendor verify "
    "version view visit wait walk watch web website whole window wonder word work world write written wrong year "
    "backend cache condition cookie crash exception forbidden frontend gateway latency leak machine memory race retry "
    "root stack timeout token trace unauthorized unavailable "
    "five six seven eight nine ten hundred thousand million third "
    "amazon android apple chrome docker excel firefox github gitlab gmail google iphone java javascript jira json "
    "kubernetes linkedin linux microsoft mysql oracle outlook paypal postgres postgresql python redis safari "
    "salesforce slack stripe terraform typescript ubuntu unittest yaml youtube zendesk zoom base64 sha256 oauth2 "
    "python3 utf8 "
    "america american asia australia berlin british canada chicago china christmas easter eastern english europe "
    "european france french german germany india japan london pacific paris spain spanish spring summer autumn "
    "winter ";

const std::unordered_map<std::string_view, Rarity>& listed_words() {
  static const auto words = [] {
    std::unordered_map<std::string_view, Rarity> all;
    for (const std::string_view word : split(trim(filler_words), ' ')) all.emplace(word, Rarity::filler);
    for (const std::string_view word : split(trim(common_words), ' ')) all.emplace(word, Rarity::common);
    return all;
  }();
  return words;
}

}  // namespace

Rarity rarity_of(std::string_view word) {
  constexpr std::size_t shortest_stem = 2;
  const auto& words = listed_words();
  if (const auto found = words.find(word); found != words.end()) return found->second;
  static const auto endings = split("s es ed ing ly er ers ies ied ment", ' ');
  for (const std::string_view ending : endings) {
    if (!word.ends_with(ending) || word.size() < ending.size() + shortest_stem) continue;
    const std::string stem(word.substr(0, word.size() - ending.size()));
    const bool is_doubled = stem.back() == stem[stem.size() - 2];
    for (const std::string& base : {stem, stem + "e", stem + "y", stem.substr(0, stem.size() - (is_doubled ? 1 : 0))}) {
      if (const auto found = words.find(base); found != words.end() && base.size() > shortest_stem)
        return found->second;
    }
  }
  return Rarity::rare;
}

}  // namespace sandlot::leaks
