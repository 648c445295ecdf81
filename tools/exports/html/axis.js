// Where each entry in view stands along the chart, as a share of its width.

// The entries in order, evenly spaced.
class EntryAxis {
  constructor(campaign, view) {
    this.campaign = campaign;
    this.view = view;
  }

  // `part` is how far through the entry: 0 for its start, 1 for its end.
  at(index, part = 0.5) {
    return (index + part - this.view.start) / (this.view.end - this.view.start);
  }

  nearest(share) {
    const { start, end } = this.view;
    return Math.max(start, Math.min(end - 1, start + Math.floor(share * (end - start))));
  }

  // Where the story reached a day, or null if it did not in this view.
  ofDay(day) {
    const { dates } = this.campaign;
    const at = dates.findIndex((it, n) => it.day === day || (n && dates[n - 1].day < day && day < it.day));
    const { start, end } = this.view;
    return at >= 0 && dates[at].end > start && dates[at].start < end ? Math.max(0, this.at(dates[at].start)) : null;
  }

  // Spans for the band of dates, each with its names from the longest to the shortest.
  dates(width) {
    const { start, end } = this.view;
    const own = this.campaign.dates.filter((it) => it.text && it.end > start && it.start < end);
    if (own.length * 12 > width) return [];
    return own.map(({ text, ...it }) => ({
      from: this.at(Math.max(start, it.start), 0),
      to: this.at(Math.min(end, it.end), 0),
      names: [text, text.replace(/ \S+$/, ""), text.split(" ")[0]],
    }));
  }
}

// Days in the world, evenly spaced. The entries of one day share its width.
class DateAxis {
  constructor(campaign, view) {
    this.campaign = campaign;
    this.view = view;
    this.counts = new Map();
    this.places = campaign.entries.slice(view.start, view.end).map(({ day }) => {
      this.counts.set(day, (this.counts.get(day) ?? 0) + 1);
      return this.counts.get(day) - 1;
    });
    const days = [...this.counts.keys()];
    if (view.start === 0 && view.end === campaign.entries.length) {
      const today = campaign.entries.at(-1).day;
      const awaited = [...campaign.occasions, ...campaign.threads.filter((it) => it.end === null)];
      days.push(...awaited.map((it) => it.day).filter((day) => day > today && day <= campaign.horizon && day !== null));
    }
    this.first = days.reduce((a, b) => Math.min(a, b));
    this.length = days.reduce((a, b) => Math.max(a, b)) + 1 - this.first;
  }

  share(day) {
    return (day - this.first) / this.length;
  }

  at(index, part = 0.5) {
    if (index < this.view.start) return 0;
    const { day } = this.campaign.entries[index];
    return this.share(day + (this.places[index - this.view.start] + part) / this.counts.get(day));
  }

  // A flashback puts entries out of order, so all are tried.
  nearest(share) {
    const off = (index) => Math.abs(this.at(index) - share);
    let best = this.view.start;
    for (let index = best; index < this.view.end; index++) if (off(index) < off(best)) best = index;
    return best;
  }

  ofDay(day) {
    return day >= this.first && day < this.first + this.length ? this.share(day + 0.5) : null;
  }

  // Days where there is room for their numbers, else months, else years.
  dates(width) {
    const end = this.first + this.length;
    const months = this.campaign.months
      .map(([day, name, year], at, all) => ({ day, name, year, end: all[at + 1]?.[0] ?? end }))
      .filter((it) => it.end > this.first && it.day < end);
    const span = (from, to, names) => ({ from: Math.max(0, this.share(from)), to: Math.min(1, this.share(to)), names });
    if (months[0].name && months.length * 26 <= width) {
      return months.map((it) => span(it.day, it.end, [`${it.name} ${it.year}`, it.name, it.name.slice(0, 3)]));
    }
    const years = months.filter((it, at) => it.year !== months[at - 1]?.year);
    const some = years.filter((_, at) => at % Math.ceil((years.length * 48) / width) === 0);
    return some.map((it, at) => span(it.day, some[at + 1]?.day ?? end, [it.year, it.year, it.year]));
  }

  // Each day's number in its month, or that of every few days.
  days(width) {
    const { months } = this.campaign;
    const every = [1, 2, 5, 10].find((n) => (n * width) / this.length >= 22);
    if (!every || !months[0][1]) return [];
    return Array.from({ length: this.length }, (_, at) => this.first + at)
      .map((day) => [day, day + 1 - months.findLast(([first]) => first <= day)[0]])
      .filter(([, number]) => number % every === 0)
      .map(([day, number]) => [this.share(day + 0.5), number]);
  }
}
