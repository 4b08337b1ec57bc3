"""Words that are a reason to ask. No row or value is ever dropped for being on these lists."""

import re

WORD = re.compile(r"\b[^\W\d_]+\b")

# Words that seldom label anything but a summary.
SUMMARIES = frozenset(
    WORD.findall("""
    mean means average averages avg median medians sum subtotal stdev stddev deviation
    variance iqr quartile quartiles percentile minimum maximum geomean ttest mittelwert
    mittelwerte durchschnitt summe gesamt insgesamt standardabweichung stabw varianz moyenne
    moyennes médiane mediane somme écart ecart écartype media média promedio mediana suma
    soma somma totale desviación desviacion desvio deviazione gemiddelde mediaan totaal
    standaarddeviatie standaardafwijking medelvärde medel summa totalt gjennomsnitt
    gennemsnit keskiarvo mediaani yhteensä keskihajonta średnia odchylenie razem průměr
    medián celkem átlag összesen medie ortalama ortanca toplam среднее средняя медиана итого
    всего сумма середнє μέσοσ σύνολο rerata jumlah 平均 平均值 平均値 均值 中位数 中央値
    合计 合計 总计 总和 标准差 標準差 標準偏差 例数 人数 最大值 最小值 最大値 最小値
    四分位距 평균 중앙값 합계 표준편차 المتوسط المجموع ממוצע
    """)
)
# Words that may as well be a name, a category or part of one, as N is for "no".
PERHAPS_SUMMARIES = frozenset(
    WORD.findall("""
    n m x p t sd se sem st std dev var cv ci min max range count total totals overall all
    mode error diff difference ratio value summary mittel mw anzahl moy et ds de dp dt
    som
    """)
)
UNKNOWN = re.compile(
    r"[-–—?x*]+|n\.? ?[adkr]\.?|lost.*|missing|u(nk(nown)?)?|refused|declined|withdr[ae]wn?"
    r"|(not|no|don.?t|do not|can.?t) (know|done|answer|appl|avail|record|measur|assess|sure|say).*"
    r"|not (asked|stated|documented|reported|specified|given|collected|obtained|disclosed|tested)"
    r"|((did|does) ?n.?t (use|apply|answer|say)|prefer not|no opinion|not relevant)\b.*"
    r"|tbc|tbd|utd|nask|asku|unsure|pending|fehlt|unbekannt|k\.? ?a\.?|keine angabe|onbekend"
    r"|inconnue?|manquante?|non? (renseigné|connu|sabe|consta|noto|disponibile).*|nsp|ns/nc|s/d"
    r"|desconocid[oa]|perdido|sin datos?|desconhecido|ignorado|não (sabe|informado)|sconosciuto"
    r"|nicht (erhoben|bekannt|an|erfasst|dok).*|niet (ingevuld|bekend|gemeten|van toe).*"
    r"|b\.d\.?|brak( danych)?|nieznany|okänd|ukjent|ukendt|bilinmiyor"
    r"|неизвестно|нет данных|不明|不详|未知",
    re.IGNORECASE,
)
_EXCLUSION = (
    r"exclu[dsií]|excl(us?)?\b|esclus|ausgeschlossen|ausschluss|uitgesloten|omit|withdr[ae]w"
    r"|ineligible|not (eligible|selected|included)|screen(ing)? fail|duplicate|delete"
    r"|drop(ped)?.?out|not analy[sz]ed|protocol (viol|devi)|\w+ in error|(no|not|did not) consent"
    r"|(do not|don.?t) (use|analy[sz]e|include)"
)
MENTIONS_EXCLUSION = re.compile(rf"\b({_EXCLUSION})", re.IGNORECASE)
# A remark must start so, since "embolism excluded" is a finding.
EXCLUDED = re.compile(
    rf"\W*(to (be )?|consent |patient |survey )?({_EXCLUSION}|example|dummy|preview"
    r"|incomplete$|test( rec| pat| ent|\d+$))",
    re.IGNORECASE,
)
INCLUDED = re.compile(
    r"\b(filter|inclu[dsií]|eligib|evaluable|per.?protocol|consent|einschluss|eingeschlossen"
    r"|analy[sz](ed|is)|use$|keep$|valid$|itt$"
    r"|ge[iï]nclu|inklu[ds]|dahil|włącz|включ|纳入)| complete$",
    re.IGNORECASE,
)
LEGEND = re.compile(r"(?<![\w.])(-?\d+(?:\.\d+)?) ?= ?([^\d,;()\n]+)")  # 99 = unknown
YES_OR_NO = frozenset(
    WORD.findall("""
    yes no ja nein nee nei nej oui non si sí sì sim não tak nie ano ne igen nem kyllä ei evet
    hayır да нет 是 否 はい いいえ
    """)
)
TICKS = frozenset(["x", "×", "✓", "✔", "√", "☑", "☒", "✅", "ü"])  # Wingdings shows ü as a tick
NO_SAMPLE = re.compile(r"blank|blanc|blanco|leer(wert)?|background|qc|ntc|std ?\d+", re.IGNORECASE)
UNIT = re.compile(r"%|[a-zµμ]{1,4}/[a-zµμ]{1,3}|[kmµμ]?g|lbs?|[cm]?m|in|°[CF]|mmHg|kPa", re.I)


def words_in(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("s.d", "sd").replace("s.e.m", "sem"))
